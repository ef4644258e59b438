package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import java.util.ArrayList;
import java.util.List;

/** Gemini's generateContent API, with the restrictions of both Gemini 2.5 and Gemini 3. */
final class StrictGeminiStub extends StrictModelStub {
  @Override
  void validateRequest(JsonNode body, List<String> results) {
    body.at("/tools/0/functionDeclarations")
        .forEach(tool -> validateSchema(tool.path("parametersJsonSchema")));
    requireRule(
        !body.has("tools") || !body.path("generationConfig").has("responseMimeType"),
        "a JSON response type excludes function calling");
    JsonNode contents = body.path("contents");
    requireRule(contents.size() % 2 == 1, "the last content must be the user's");
    List<String> pendingCalls = List.of();
    for (int index = 0; index < contents.size(); index++) {
      JsonNode content = contents.path(index);
      String expectedRole = index % 2 == 0 ? "user" : "model";
      requireRule(content.path("role").asText().equals(expectedRole), "roles must alternate");
      requireRule(!content.path("parts").isEmpty(), "a content has no parts");
      requireRule(
          listIdentities(content, "functionResponse").equals(pendingCalls),
          "responses must match the calls by name, id and order");
      for (JsonNode response : content.findValues("functionResponse")) {
        requireRule(response.path("response").isObject(), "response must be an object");
        results.add(response.path("response").toString());
      }
      pendingCalls = listIdentities(content, "functionCall");
      if (!pendingCalls.isEmpty()) {
        validateSignature(content.findParent("functionCall"));
      }
    }
  }

  private void validateSignature(JsonNode firstCallPart) {
    JsonNode signature = firstCallPart.path("thoughtSignature");
    if (!signature.asText().equals("skip_thought_signature_validator")) {
      verifySignature(signature, firstCallPart.at("/functionCall/id").asText());
    }
  }

  private static List<String> listIdentities(JsonNode content, String field) {
    List<String> identities = new ArrayList<>();
    content
        .findValues(field)
        .forEach(value -> identities.add(value.path("name") + ":" + value.path("id")));
    return identities;
  }

  @Override
  StubResponse createCall(JsonNode body, String toolName) {
    String id = createCallId("g");
    return ProviderResponses.createGeminiResponse(
        String.format(
            "{'functionCall':{'id':'%s','name':'%s','args':%s},'thoughtSignature':'%s'}",
            id, toolName, ARGUMENTS, createSignature(id)),
        "STOP");
  }

  @Override
  StubResponse createAnswer(String escapedText) {
    return ProviderResponses.createAnswer(ProviderType.GEMINI, escapedText);
  }
}
