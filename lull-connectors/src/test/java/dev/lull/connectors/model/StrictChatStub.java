package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import java.util.ArrayList;
import java.util.List;

/** Chat Completions, with the additional rules of one compatible server. */
final class StrictChatStub extends StrictModelStub {
  private final StubProvider provider;

  StrictChatStub(StubProvider provider) {
    this.provider = provider;
  }

  @Override
  void validateRequest(JsonNode body, List<String> results) {
    body.path("tools").forEach(tool -> validateSchema(tool.at("/function/parameters")));
    requireRule(body.has("tools") || !body.has("tool_choice"), "tool_choice requires tools");
    requireRule(!body.has("tools") || !body.has("response_format"), "JSON mode excludes tools");
    List<String> pendingIds = new ArrayList<>();
    String previousRole = "system";
    for (JsonNode message : body.path("messages")) {
      String role = message.path("role").asText();
      if (role.equals("tool")) {
        requireRule(
            pendingIds.remove(message.path("tool_call_id").asText()), "a result has no call");
        results.add(message.path("content").asText());
      } else {
        requireRule(pendingIds.isEmpty(), "a call has no result");
        validateCalls(message, pendingIds);
      }
      requireRule(
          provider != StubProvider.MISTRAL || !(previousRole + role).equals("tooluser"),
          "a user message follows a tool message");
      previousRole = role;
    }
    requireRule(
        !previousRole.equals("assistant") && pendingIds.isEmpty(), "the prompt is incomplete");
  }

  private void validateCalls(JsonNode message, List<String> pendingIds) {
    for (JsonNode call : message.path("tool_calls")) {
      String id = call.path("id").asText();
      requireRule(
          id.matches(provider == StubProvider.MISTRAL ? "[a-zA-Z0-9]{9}" : ".{1,40}"),
          "a call id is invalid");
      requireRule(call.at("/function/arguments").isTextual(), "arguments must be a string");
      pendingIds.add(id);
    }
    if (!pendingIds.isEmpty()) {
      validateState(message, pendingIds.get(0));
    }
  }

  private void validateState(JsonNode message, String firstId) {
    JsonNode signature;
    boolean isOwn;
    switch (provider) {
      case DEEPSEEK:
        signature = message.path("reasoning_content");
        isOwn = !signature.isTextual() || !signature.asText().isEmpty();
        break;
      case OPENROUTER:
        signature = message.at("/reasoning_details/0/data");
        isOwn = !signature.isMissingNode();
        break;
      case GEMINI_COMPATIBLE:
        signature = message.at("/tool_calls/0/extra_content/google/thought_signature");
        isOwn = !signature.asText().equals("skip_thought_signature_validator");
        break;
      default:
        requireRule(
            message.size() == 3 && message.at("/tool_calls/0").size() == 3, "a field is unknown");
        return;
    }
    if (isOwn) {
      verifySignature(signature, firstId);
    }
  }

  @Override
  StubResponse createCall(JsonNode body, String toolName) {
    String id = createCallId("functions." + toolName + ":");
    String signature = createSignature(id);
    String messageFields = "";
    String callFields = "";
    if (provider == StubProvider.DEEPSEEK) {
      messageFields = "'reasoning_content':'" + signature + "',";
    } else if (provider == StubProvider.OPENROUTER) {
      messageFields =
          "'reasoning_details':[{'type':'reasoning.encrypted','data':'" + signature + "'}],";
    } else if (provider == StubProvider.GEMINI_COMPATIBLE) {
      callFields = "'extra_content':{'google':{'thought_signature':'" + signature + "'}},";
    }
    return ProviderResponses.createOpenAiResponse(
        String.format(
            "%s'content':null,'tool_calls':[{%s'id':'%s','function':{'name':'%s','arguments':%s}}]",
            messageFields, callFields, id, toolName, formatArguments()),
        "tool_calls");
  }

  @Override
  StubResponse createAnswer(String escapedText) {
    return ProviderResponses.createAnswer(ProviderType.OPENAI, escapedText);
  }
}
