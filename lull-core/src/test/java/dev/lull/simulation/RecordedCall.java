package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import java.util.List;
import java.util.stream.Stream;

/** A model call, as the provider received it. */
final class RecordedCall {
  final Node node;
  final String model;
  final ModelRequest request;
  final FakeProvider.Behavior behavior;
  final long startedAt;

  /** The tool requests of its answer. */
  final List<ToolUse> toolUses;

  /**
   * Whether its node had just resumed from a freeze. Lull cannot prevent such a call from being
   * late.
   */
  final boolean isAfterResume;

  private final int callIndex;

  RecordedCall(
      int callIndex,
      Node node,
      String model,
      ModelRequest request,
      FakeProvider.Behavior behavior,
      List<ToolUse> toolUses,
      long startedAt) {
    this.toolUses = toolUses;
    this.behavior = behavior;
    this.callIndex = callIndex;
    this.node = node;
    this.model = model;
    this.request = request;
    this.startedAt = startedAt;
    this.isAfterResume = node.hasJustResumed();
  }

  /** The id of the turn, step run or task. A task's request has it only in its idempotency key. */
  static String getExecutionId(ModelRequest request) {
    return request.idempotencyKey().split("[^\\w]", 2)[0];
  }

  /** The first word of the call's answer, which is unique in a seed. */
  String getLabel() {
    return "call" + callIndex;
  }

  @Override
  public String toString() {
    return getLabel() + " (" + request.id() + " attempt " + request.attempt() + ") to " + model;
  }

  /** Whether the prompt includes the user's message {@code messageId}. */
  boolean includesMessage(String messageId) {
    return request.messages().stream()
        .anyMatch(message -> message.content().startsWith(messageId + " "));
  }

  /**
   * The prompt's responses of this turn or run that requested tools. An earlier version's write has
   * no text.
   */
  List<ChatMessage> listRounds() {
    return request.toolMessages().stream()
        .filter(message -> !message.toolUses().isEmpty() && !message.content().isEmpty())
        .collect(toList());
  }

  Stream<ChatMessage> findToolResults() {
    return request.messages().stream().filter(message -> message.role() == ChatMessage.Role.TOOL);
  }

  /**
   * Whether its answer has a request that is identical to {@code write}, with an object as
   * arguments.
   */
  boolean requestsWrite(ToolCallLog write) {
    return toolUses.stream().anyMatch(use -> write.matchesUse(use.name(), use.arguments()));
  }
}
