package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.spi.ChatMessage;
import dev.lull.view.Attempt;
import dev.lull.view.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The stored states of one tool call, in commit order. */
final class ToolCallLog {
  final List<ToolCall> states = new ArrayList<>();

  /** The call's conversation until its erasure, or null for a run's call. */
  final @Nullable ConversationLog conversation;

  /** When retention or an erasure removed the call. */
  long removedAt = ConversationLog.NEVER;

  ToolCallLog(@Nullable ConversationLog conversation) {
    this.conversation = conversation;
  }

  ToolCall getLastState() {
    return states.get(states.size() - 1);
  }

  String getId() {
    return getLastState().id();
  }

  String getTool() {
    return getLastState().tool();
  }

  /** The id of the turn or run that requested the call. */
  String getWorkId() {
    return conversation == null ? getLastState().run() : getLastState().turn();
  }

  long getCreatedAt() {
    return getLastState().createdAt().toEpochMilli();
  }

  List<Attempt> getAttempts() {
    return getLastState().attempts();
  }

  /** The start of the first attempt, or {@link ConversationLog#NEVER}. */
  long getFirstAttemptTime() {
    return getAttempts().isEmpty()
        ? ConversationLog.NEVER
        : getAttempts().get(0).at().toEpochMilli();
  }

  boolean wasErased() {
    return conversation != null
        && conversation.erasedAt <= removedAt
        && conversation.erasedAt != ConversationLog.NEVER;
  }

  boolean needsPerson() {
    return removedAt == ConversationLog.NEVER && getLastState().status().needsPerson();
  }

  boolean isWrite() {
    return getLastState().effect() != Tool.Effect.READ;
  }

  /**
   * Whether both calls belong to one conversation, with no erasure between them, or one subject.
   */
  boolean hasSameOwner(ToolCallLog other) {
    return conversation == other.conversation
        && History.getKey(getId()).equals(History.getKey(other.getId()));
  }

  /** Whether {@code other} is a call of this tool, with equal arguments. */
  boolean isIdenticalTo(ToolCallLog other) {
    return matchesUse(other.getTool(), other.getLastState().arguments());
  }

  boolean matchesUse(String tool, JsonNode arguments) {
    return getTool().equals(tool)
        && getOrder() == arguments.path("order").asInt()
        && getAmount() == arguments.path("amount").asInt();
  }

  int getOrder() {
    return getLastState().arguments().path("order").asInt();
  }

  int getAmount() {
    return getLastState().arguments().path("amount").asInt();
  }

  /** When the call was first stored with {@code status}, or {@link ConversationLog#NEVER}. */
  long getEntryTime(ToolCall.Status status) {
    return states.stream()
        .filter(state -> state.status() == status)
        .mapToLong(state -> state.updatedAt().toEpochMilli())
        .findFirst()
        .orElse(ConversationLog.NEVER);
  }

  boolean hasHadStatus(ToolCall.Status status) {
    return getEntryTime(status) != ConversationLog.NEVER;
  }

  /**
   * Whether the call had one of {@code statuses} from before {@code from} until after {@code to}.
   * The bounds are exclusive, because the order within one millisecond is unknown.
   */
  boolean hadStatusThroughout(long from, long to, ToolCall.Status... statuses) {
    ToolCall first = null;
    for (ToolCall state : states) {
      long time = state.updatedAt().toEpochMilli();
      if (time < from) {
        first = state;
      } else if (time <= to && !List.of(statuses).contains(state.status())) {
        return false;
      }
    }
    return first != null && List.of(statuses).contains(first.status()) && to < removedAt;
  }

  boolean hadStatusAt(long time, ToolCall.Status... statuses) {
    return hadStatusThroughout(time, time, statuses);
  }

  /** Whether the call was queued or running just before {@code time}. */
  boolean wasActiveUntil(long time) {
    return hadStatusThroughout(time, time - 1, ToolCall.Status.QUEUED, ToolCall.Status.RUNNING);
  }

  /** The time between its creation and its last change in which no attempt was in flight. */
  long getIdleMs() {
    return getLastState().updatedAt().toEpochMilli()
        - getCreatedAt()
        - getAttempts().stream().mapToLong(Attempt::durationMs).sum();
  }

  /** Whether an attempt started before {@code time} and ended after it. */
  boolean wasInFlightAt(long time) {
    return time < removedAt
        && getAttempts().stream()
            .anyMatch(
                attempt ->
                    attempt.at().toEpochMilli() < time
                        && (attempt.durationMs() == null
                            || time < attempt.at().toEpochMilli() + attempt.durationMs()));
  }

  /** The prompt's results for this tool and these arguments. */
  Stream<ChatMessage> findResults(RecordedCall call) {
    return call.findToolResults()
        .filter(
            message -> matchesUse(message.answeredUse().name(), message.answeredUse().arguments()));
  }

  @Override
  public String toString() {
    return getId() + " " + getTool() + getLastState().arguments();
  }
}
