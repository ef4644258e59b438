package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import java.util.ArrayList;
import java.util.List;

/** OpenAI's Responses API, with a reasoning model and no stored items. */
final class StrictResponsesStub extends StrictModelStub {
  @Override
  void validateRequest(JsonNode body, List<String> results) {
    requireRule(!body.path("store").asBoolean(true), "store must be false");
    for (JsonNode tool : body.path("tools")) {
      requireRule(!tool.path("strict").asBoolean(true), "the schema is not strict");
      validateSchema(tool.path("parameters"));
    }
    List<String> pendingIds = new ArrayList<>();
    JsonNode previous = body.path("previous_response_id");
    for (JsonNode item : body.path("input")) {
      String type = item.path("type").asText();
      boolean followsReasoning = previous.path("type").asText().equals("reasoning");
      if (type.equals("function_call")) {
        requireRule(
            item.has("id") == followsReasoning, "an item id and its reasoning are separated");
        requireRule(item.path("arguments").isTextual(), "arguments must be a string");
        pendingIds.add(item.path("call_id").asText());
      } else if (type.equals("function_call_output")) {
        requireRule(pendingIds.remove(item.path("call_id").asText()), "an output has no call");
        results.add(item.path("output").asText());
      } else if (type.equals("reasoning")) {
        verifySignature(item.path("encrypted_content"), item.path("id").asText());
      } else {
        requireRule(item.has("role") && pendingIds.isEmpty(), "a call has no output");
      }
      previous = item;
    }
    requireRule(pendingIds.isEmpty(), "a call has no output");
  }

  @Override
  StubResponse createCall(JsonNode body, String toolName) {
    String id = createCallId("");
    boolean includesReasoning =
        body.at("/include/0").asText().equals("reasoning.encrypted_content");
    String content = includesReasoning ? "'" + createSignature("rs_" + id) + "'" : "null";
    return ProviderResponses.createResponsesResponse(
        String.format(
            "{'type':'reasoning','id':'rs_%1$s','summary':[],'encrypted_content':%2$s},"
                + "{'type':'function_call','id':'fc_%1$s','call_id':'call_%1$s','name':'%3$s',"
                + "'arguments':%4$s}",
            id, content, toolName, formatArguments()),
        "'completed'");
  }

  @Override
  StubResponse createAnswer(String escapedText) {
    return ProviderResponses.createAnswer(ProviderType.OPENAI_RESPONSES, escapedText);
  }
}
