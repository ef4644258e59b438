package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolUse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The tool calls of one assistant message, each with its result. */
final class ToolRound {
  private final List<Call> calls = new ArrayList<>();
  private final JsonNode state;

  /**
   * Reads the assistant message at {@code index}, and the results that follow it.
   *
   * @param usedIds the provider's ids in earlier rounds of the prompt, to which this round's are
   *     added
   */
  ToolRound(List<ChatMessage> messages, int index, WireFormat format, Set<String> usedIds) {
    ChatMessage message = messages.get(index);
    this.state = format.readState(message);
    for (ToolUse use : message.toolUses()) {
      // A signature can refer to the provider's id, but some servers repeat theirs.
      String providerId = state.path(WireFormat.CALL_IDS).path(calls.size()).asText();
      String id = !providerId.isEmpty() && usedIds.add(providerId) ? providerId : use.id();
      calls.add(new Call(id, use, messages.get(index + 1 + calls.size())));
    }
  }

  List<Call> getCalls() {
    return calls;
  }

  /** Returns what the adapter stored with these calls, or a missing node for a foreign round. */
  JsonNode getState() {
    return state;
  }

  /**
   * Appends a copy of the provider's {@code storedItems} to {@code target}, in their order.
   *
   * @param callWriter sets the id, name and arguments of each item that matches {@code isCall}
   */
  void replayItems(
      JsonNode storedItems,
      Predicate<JsonNode> isCall,
      BiConsumer<Call, ObjectNode> callWriter,
      ArrayNode target) {
    Iterator<Call> remainingCalls = calls.iterator();
    for (JsonNode item : storedItems.deepCopy()) {
      if (isCall.test(item)) {
        callWriter.accept(remainingCalls.next(), (ObjectNode) item);
      }
      target.add(item);
    }
  }

  /** One call and its result. */
  static final class Call {
    private final String id;
    private final ToolUse use;
    private final ChatMessage result;

    private Call(String id, ToolUse use, ChatMessage result) {
      this.id = id;
      this.use = use;
      this.result = result;
    }

    /** Returns an id that is unique in the prompt. */
    String getId() {
      return id;
    }

    String getName() {
      return use.name();
    }

    JsonNode getArguments() {
      return use.arguments();
    }

    boolean isError() {
      return result.isError();
    }

    /** Returns the result, which is never blank because Anthropic rejects a blank error. */
    String getResult() {
      return result.content().isBlank() ? "(empty)" : result.content();
    }

    /** Returns the result for an API that has no error flag. */
    String getLabeledResult() {
      return isError() ? "Error: " + getResult() : getResult();
    }
  }
}
