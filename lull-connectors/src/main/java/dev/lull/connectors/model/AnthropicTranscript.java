package dev.lull.connectors.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.util.Digests;
import dev.lull.spi.ToolUse;
import java.util.Base64;
import java.util.List;

/**
 * Writes the messages of one Anthropic request.
 *
 * <p>A thinking block is bound to the system prompt, tools and messages before it, and the API
 * rejects it after any other prefix. The engine cannot see every such change: an image may fail to
 * download, or an MCP server may change a schema. So a block is stored with a digest of its prefix,
 * and is omitted if the digest differs.
 */
final class AnthropicTranscript {
  private static final String CONTENT = "content";
  private static final String PREFIX_DIGEST = "prefix_digest";

  private final ObjectNode body;
  private final ArrayNode messages;
  private String digest = "";
  private int digestedMessageCount;

  /** Adds {@code messages} to {@code body}, which already has its system prompt and tools. */
  AnthropicTranscript(ObjectNode body, NormalizedPrompt prompt) {
    this.body = body;
    this.messages = body.putArray("messages");
    for (NormalizedPrompt.Turn turn : prompt.getTurns()) {
      ToolRound round = turn.getToolRound();
      if (round == null) {
        messages.add(buildMessage(turn));
      } else {
        writeRound(turn.getText(), round);
      }
    }
  }

  ObjectNode getBody() {
    return body;
  }

  /** Returns the state of the answer to this transcript, which has {@code blocks}. */
  JsonNode createState(JsonNode blocks, List<ToolUse> uses) {
    return WireFormat.ANTHROPIC
        .createState(uses)
        .put(PREFIX_DIGEST, updateDigest())
        .set(CONTENT, blocks);
  }

  /** Returns whether {@code messages} end in a tool loop whose first message has no thinking. */
  static boolean endsInLoopWithoutThinking(JsonNode messages) {
    int start = messages.size();
    while (start >= 2 && hasType(messages.path(start - 1).at("/content/0"), "tool_result")) {
      start -= 2;
    }
    return start < messages.size() && !isThinking(messages.path(start).at("/content/0"));
  }

  static boolean isToolUse(JsonNode block) {
    return hasType(block, "tool_use");
  }

  static boolean isThinking(JsonNode block) {
    return hasType(block, "thinking") || hasType(block, "redacted_thinking");
  }

  private static boolean hasType(JsonNode block, String type) {
    return block.path("type").asText().equals(type);
  }

  private void writeRound(String text, ToolRound round) {
    JsonNode state = round.getState();
    boolean isPrefixUnchanged =
        state.has(PREFIX_DIGEST) && state.path(PREFIX_DIGEST).asText().equals(updateDigest());
    ArrayNode blocks = messages.addObject().put("role", "assistant").putArray(CONTENT);
    if (isPrefixUnchanged) {
      round.replayItems(
          state.path(CONTENT),
          AnthropicTranscript::isToolUse,
          AnthropicTranscript::writeCall,
          blocks);
    } else {
      addText(text, blocks);
      round.getCalls().forEach(call -> writeCall(call, blocks.addObject()));
    }
    ArrayNode results = messages.addObject().put("role", "user").putArray(CONTENT);
    for (ToolRound.Call call : round.getCalls()) {
      results
          .addObject()
          .put("type", "tool_result")
          .put("tool_use_id", call.getId())
          .put(CONTENT, call.getResult())
          .put("is_error", call.isError());
    }
  }

  private static void writeCall(ToolRound.Call call, ObjectNode block) {
    block
        .put("type", "tool_use")
        .put("id", call.getId())
        .put("name", call.getName())
        .set("input", call.getArguments());
  }

  /** Returns the digest of everything written so far. Each message is hashed once. */
  private String updateDigest() {
    if (digest.isEmpty()) {
      digest = hashText(body.path("system") + "\n" + body.path("tools"));
    }
    while (digestedMessageCount < messages.size()) {
      digest = hashText(digest + messages.get(digestedMessageCount++));
    }
    return digest;
  }

  private static String hashText(String text) {
    return Base64.getEncoder().encodeToString(Digests.createSha256().digest(text.getBytes(UTF_8)));
  }

  private static ObjectNode buildMessage(NormalizedPrompt.Turn turn) {
    ObjectNode message = Json.object().put("role", turn.getRole("assistant"));
    if (turn.getImages().isEmpty()) {
      return message.put(CONTENT, turn.getText());
    }
    ArrayNode blocks = message.putArray(CONTENT);
    for (ImageInput image : turn.getImages()) {
      ObjectNode source = blocks.addObject().put("type", "image").putObject("source");
      if (image.isInline()) {
        source
            .put("type", "base64")
            .put("media_type", image.getMimeType())
            .put("data", image.getBase64Data());
      } else {
        source.put("type", "url").put("url", image.getUrl());
      }
    }
    addText(turn.getText(), blocks);
    return message;
  }

  private static void addText(String text, ArrayNode blocks) {
    if (!text.isEmpty()) {
      blocks.addObject().put("type", "text").put("text", text);
    }
  }
}
