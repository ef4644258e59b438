package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.List;

/**
 * P11: checks that every write reaches later prompts, and that an unknown outcome reaches a person.
 */
final class HiddenWriteChecker extends ToolChecker {
  HiddenWriteChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.NO_HIDDEN_ACTION, context, scenario);
  }

  @Override
  void check() {
    for (ToolCallLog write : writes) {
      if (getEndTime(write) != ConversationLog.NEVER) {
        long reportedAt = write.conversation == null ? ConversationLog.NEVER : getReportTime(write);
        findModelCalls(write).forEach(call -> checkPrompt(write, reportedAt, call));
        history.failures.forEach(failure -> checkFailure(write, reportedAt, failure));
        checkEvent(write);
      }
      if (write.hasHadStatus(ToolCall.Status.UNKNOWN)) {
        checkDeadLetter(write);
      }
    }
  }

  private void checkPrompt(ToolCallLog write, long reportedAt, RecordedCall call) {
    long promptTime = history.getPromptTime(call);
    boolean isOwnWork = call.request.id().equals(write.getWorkId());
    // A write that the prompt waited for ends in the prompt's own transaction.
    long knownAt = isOwnWork && !needsApproval(write) ? promptTime + 1 : promptTime;
    if (!hadEffectAt(write, knownAt)
        || (reportedAt <= promptTime && !includesEarlierMessage(call, write))) {
      return;
    }
    countShownWrite(write, call);
    JsonNode result = write.getLastState().result();
    boolean hasResult = result != null && write.hadStatusAt(promptTime, ToolCall.Status.SUCCEEDED);
    boolean isShown =
        write
            .findResults(call)
            .anyMatch(
                message ->
                    !hasResult
                        || (!message.isError() && message.content().contains(result.asText())));
    boolean isShrunk =
        mayBeReduced(write, call)
            && call.findToolResults()
                .anyMatch(message -> message.answeredUse().name().equals(write.getTool()));
    assertHolds(isShown || isShrunk, "%s lacks the outcome of %s", call, write);
  }

  private void countShownWrite(ToolCallLog write, RecordedCall call) {
    if (!call.request.id().equals(write.getWorkId())) {
      coverage.incrementIf(write.conversation == null, ToolCase.EARLIER_VERSION_WRITE_SHOWN);
      coverage.incrementIf(
          write.conversation != null && getTurn(write).outcome() == Turn.Result.DISCARDED,
          ToolCase.DISCARDED_TURN_WRITE_SHOWN);
    }
    coverage.incrementIf(
        history
            .findRedrives(write.getWorkId())
            .anyMatch(redrive -> redrive.isAcknowledged() && redrive.sentAt < call.startedAt),
        ToolCase.REDRIVE_AFTER_WRITE);
  }

  /** A reported write leaves the prompt with the messages before it. */
  private boolean includesEarlierMessage(RecordedCall call, ToolCallLog write) {
    // After retention has removed its id, a redelivery is a new message.
    return write
        .conversation
        .findEvents(ConversationEvent.Type.MESSAGE)
        .map(event -> event.message().id())
        .filter(call::includesMessage)
        .anyMatch(
            id ->
                history
                    .findMessageEvents(id)
                    .allMatch(event -> toMillis(event.at()) < write.getCreatedAt()));
  }

  private boolean mayBeReduced(ToolCallLog write, RecordedCall call) {
    return write.conversation != null
        && findModelCalls(write)
            .anyMatch(
                earlier ->
                    earlier.startedAt < call.startedAt
                        && (earlier.behavior.isRejection() || earlier.behavior.isServerError()));
  }

  private void checkFailure(ToolCallLog write, long reportedAt, WorkFailure failure) {
    boolean isUnreported =
        write.conversation == null
            ? History.getKey(failure.workId).equals(History.getKey(write.getId()))
                && isInheritedAt(write, failure.failedAt - 1)
            : history.conversationsByTurn.get(failure.workId) == write.conversation
                && failure.failedAt < reportedAt;
    if (isUnreported && hadEffectAt(write, failure.failedAt + 1)) {
      coverage.increment(ToolCase.FAILURE_WITH_UNREPORTED_WRITE);
      assertHolds(
          !failure.isFallback, "a rule answered %s while %s was unreported", failure.workId, write);
    }
  }

  private void checkEvent(ToolCallLog write) {
    assertHolds(
        write.conversation == null
            || write
                .conversation
                .findEvents(ConversationEvent.Type.TOOL_CALL)
                .anyMatch(
                    event ->
                        event.ref().equals(write.getId())
                            && toMillis(event.at()) >= getEndTime(write)),
        "the outcome of %s has no event",
        write);
  }

  private void checkDeadLetter(ToolCallLog write) {
    List<DeadLetter> deadLetters =
        history.deadLetters.values().stream()
            .filter(deadLetter -> deadLetter.ref().equals(write.getId()))
            .collect(toList());
    assertHolds(
        deadLetters.size() == 1,
        "%s was UNKNOWN, and has %d dead letters",
        write,
        deadLetters.size());
    DeadLetter deadLetter = deadLetters.get(0);
    ToolCall call = write.getLastState();
    assertHolds(
        deadLetter.kind() == DeadLetter.Kind.TOOL_CALL
            && toMillis(deadLetter.at()) == write.getEntryTime(ToolCall.Status.UNKNOWN)
            && deadLetter.status()
                == (call.status().isSettled()
                    ? DeadLetter.Status.RESOLVED
                    : DeadLetter.Status.OPEN),
        "%s is %s, and its dead letter is %s",
        write,
        call.status(),
        deadLetter.status());
  }
}
