package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import java.util.ArrayList;
import java.util.List;

/** An {@code http} bot that relies on the documented request format. */
final class StrictBotStub extends StrictModelStub {
  @Override
  void validateRequest(JsonNode body, List<String> results) {
    List<String> pendingIds = new ArrayList<>();
    for (JsonNode message : body.path("messages")) {
      if (message.path("role").asText().equals("tool")) {
        requireRule(
            pendingIds.remove(message.path("tool_call_id").asText()), "a result has no call");
        results.add(message.path("content").asText());
      }
      message.path("tool_calls").forEach(call -> pendingIds.add(call.path("id").asText()));
    }
    requireRule(pendingIds.isEmpty(), "a call has no result");
  }

  @Override
  StubResponse createCall(JsonNode body, String toolName) {
    return StubResponse.ofJson(
        200, "{'tool_calls':[{'name':'" + toolName + "','arguments':" + ARGUMENTS + "}]}");
  }

  @Override
  StubResponse createAnswer(String escapedText) {
    return ProviderResponses.createAnswer(ProviderType.HTTP, escapedText);
  }
}
