package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Anthropic's Messages API, with thinking blocks that are bound to their prefix. */
final class StrictAnthropicStub extends StrictModelStub {
  @Override
  void validateRequest(JsonNode body, List<String> results) {
    body.path("tools").forEach(tool -> validateSchema(tool.path("input_schema")));
    JsonNode messages = body.path("messages");
    requireRule(messages.size() % 2 == 1, "the last message must be the user's");
    List<String> pendingIds = new ArrayList<>();
    Set<String> usedIds = new HashSet<>();
    for (int index = 0; index < messages.size(); index++) {
      String expectedRole = index % 2 == 0 ? "user" : "assistant";
      requireRule(
          messages.path(index).path("role").asText().equals(expectedRole), "roles must alternate");
      for (JsonNode block : messages.path(index).path("content")) {
        String type = block.path("type").asText();
        if (type.equals("thinking")) {
          verifySignature(block.path("signature"), formatPrefix(body, index));
        } else if (type.equals("tool_use")) {
          String id = block.path("id").asText();
          requireRule(body.has("tools"), "tool_use requires tools");
          requireRule(id.matches("[\\w-]+") && usedIds.add(id), "a tool_use id is invalid");
          requireRule(block.path("input").isObject(), "input must be an object");
          pendingIds.add(id);
        } else if (type.equals("tool_result")) {
          requireRule(
              pendingIds.remove(block.path("tool_use_id").asText()), "a result has no call");
          requireRule(!block.path("content").asText().isEmpty(), "a result is empty");
          results.add(block.path("content").asText());
        } else {
          requireRule(pendingIds.isEmpty(), "results must precede text");
          requireRule(!block.path("text").asText().isBlank(), "a text block is blank");
        }
      }
      requireRule(index % 2 == 1 || pendingIds.isEmpty(), "a call has no result");
    }
  }

  private static String formatPrefix(JsonNode body, int messageCount) {
    StringBuilder prefix =
        new StringBuilder().append(body.path("system")).append(body.path("tools"));
    for (int index = 0; index < messageCount; index++) {
      prefix.append(body.path("messages").path(index));
    }
    return prefix.toString();
  }

  @Override
  StubResponse createCall(JsonNode body, String toolName) {
    return ProviderResponses.createAnthropicResponse(
        String.format(
            "{'type':'thinking','thinking':'','signature':'%s'},{'type':'text','text':'One moment'},"
                + "{'type':'tool_use','id':'%s','name':'%s','input':%s}",
            createSignature(formatPrefix(body, body.path("messages").size())),
            createCallId("toolu_"),
            toolName,
            ARGUMENTS),
        "tool_use");
  }

  @Override
  StubResponse createAnswer(String escapedText) {
    return ProviderResponses.createAnswer(ProviderType.ANTHROPIC, escapedText);
  }
}
