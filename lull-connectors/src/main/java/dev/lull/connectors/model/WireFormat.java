package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolUse;
import java.util.List;

/**
 * The API that wrote a {@link ChatMessage#providerState()}. A model can keep its name across a
 * restart and change its API, so state is tagged, and only its own format reads it.
 */
enum WireFormat {
  OPENAI_CHAT("openai_chat"),
  OPENAI_RESPONSES("openai_responses"),
  ANTHROPIC("anthropic"),
  GEMINI("gemini");

  /** The field of a state that lists the provider's id of each call, or "" if it has none. */
  static final String CALL_IDS = "call_ids";

  private static final String FORMAT = "format";

  private final String tag;

  WireFormat(String tag) {
    this.tag = tag;
  }

  /** Returns the state of an answer with {@code uses}, to which the adapter adds its fields. */
  ObjectNode createState(List<ToolUse> uses) {
    ObjectNode state = Json.object().put(FORMAT, tag);
    ArrayNode ids = state.putArray(CALL_IDS);
    uses.forEach(use -> ids.add(use.id()));
    return state;
  }

  /** Returns the message's state if it has this format and the same calls, else a missing node. */
  JsonNode readState(ChatMessage message) {
    JsonNode state = message.providerState();
    return state != null
            && state.path(FORMAT).asText().equals(tag)
            && state.path(CALL_IDS).size() == message.toolUses().size()
        ? state
        : MissingNode.getInstance();
  }
}
