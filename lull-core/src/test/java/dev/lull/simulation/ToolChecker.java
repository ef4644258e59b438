package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.RunRequest;
import dev.lull.Tool;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.List;
import java.util.stream.Stream;

/** The queries that the checks on tool calls share. */
abstract class ToolChecker extends InvariantChecker {
  /** The calls of {@code write} and {@code idempotent} tools, in order of creation. */
  final List<ToolCallLog> writes;

  ToolChecker(Invariant invariant, SimulationContext context, Scenario scenario) {
    super(invariant, context, scenario);
    this.writes = history.toolCalls.stream().filter(ToolCallLog::isWrite).collect(toList());
  }

  final Tool getTool(ToolCallLog call) {
    return scenario.tools.getTool(call.getTool());
  }

  /** The other writes of the same conversation or subject. */
  final Stream<ToolCallLog> findSiblingWrites(ToolCallLog call) {
    return writes.stream().filter(other -> other != call && other.hasSameOwner(call));
  }

  /** The model calls of the same conversation or subject. */
  final Stream<RecordedCall> findModelCalls(ToolCallLog call) {
    String key = History.getKey(call.getId());
    return history.calls.stream()
        .filter(
            modelCall ->
                History.getKey(modelCall.request.id()).equals(key)
                    && history.conversationsByTurn.get(modelCall.request.id())
                        == call.conversation);
  }

  /** The model calls of the same conversation or subject whose answer Lull accepted. */
  final Stream<RecordedCall> findAcceptedModelCalls(ToolCallLog call) {
    return findModelCalls(call).filter(history::wasAccepted);
  }

  final Turn getTurn(ToolCallLog call) {
    return history.turns.get(call.getWorkId());
  }

  /** The versions of the call's subject that are higher than its run's. */
  final Stream<Run> findHigherVersions(ToolCallLog call) {
    RunRequest request = history.runRequests.get(call.getWorkId());
    return history.runs.stream()
        .map(RunLog::getFirstState)
        .filter(
            run -> run.subject().equals(request.subject()) && run.version() > request.version());
  }

  /** Whether a person had to approve the call. */
  final boolean needsApproval(ToolCallLog call) {
    Tool tool = getTool(call);
    return tool.hasApproval()
        && (tool.approvalExemption() == null || call.getAmount() > ToolCatalog.MAX_EXEMPT_AMOUNT);
  }

  /**
   * The earliest time at which the user can have received a reply that a model wrote after {@code
   * write} had ended, or {@link ConversationLog#NEVER}.
   */
  final long getReportTime(ToolCallLog write) {
    return findAcceptedModelCalls(write)
        .filter(call -> call.toolUses.isEmpty() && getEndTime(write) <= history.getPromptTime(call))
        .map(call -> history.turns.get(call.request.id()))
        .filter(InvariantChecker::isReleased)
        .mapToLong(this::getDeliveryTime)
        .min()
        .orElse(ConversationLog.NEVER);
  }

  private long getDeliveryTime(Turn turn) {
    return scenario.bot.channel() == null
        ? toMillis(turn.endedAt())
        : history
            .findAcceptedSends(getReplyId(turn))
            .mapToLong(send -> send.sentAt)
            .min()
            .orElse(ConversationLog.NEVER);
  }

  /** When the write succeeded or became unknown, or {@link ConversationLog#NEVER}. */
  static long getEndTime(ToolCallLog write) {
    return Math.min(
        write.getEntryTime(ToolCall.Status.SUCCEEDED), write.getEntryTime(ToolCall.Status.UNKNOWN));
  }

  /** Whether Lull knew at {@code time} that the write had run, or may have. */
  static boolean hadEffectAt(ToolCallLog write, long time) {
    return write.hadStatusAt(time, ToolCall.Status.SUCCEEDED, ToolCall.Status.UNKNOWN);
  }

  /**
   * Whether {@code write} is a run's, and no run of its subject had ended between it and {@code
   * time}.
   */
  final boolean isInheritedAt(ToolCallLog write, long time) {
    return history.runs.stream()
        .filter(log -> History.getKey(log.getId()).equals(History.getKey(write.getId())))
        .flatMap(log -> log.states.stream())
        .filter(run -> run.status() == Run.Status.SUCCEEDED || run.status() == Run.Status.REJECTED)
        .map(run -> toMillis(run.updatedAt()))
        .noneMatch(endedAt -> write.getCreatedAt() <= endedAt && endedAt <= time);
  }
}
