package dev.lull.simulation;

import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Turn;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that prompts exclude deleted and undelivered messages, and no other message without a
 * cause.
 */
final class PromptChecker extends InvariantChecker {
  PromptChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.PROMPTS, context, scenario);
  }

  @Override
  void check() {
    history.conversations.forEach(this::checkConversation);
    history.sends.stream().filter(send -> send.isLost).forEach(this::checkUndeliveredReply);
  }

  private void checkConversation(ConversationLog log) {
    List<RecordedCall> earlierCalls = new ArrayList<>();
    for (Turn turn : log.listTurns()) {
      List<RecordedCall> calls = history.listCalls(turn.id());
      coverage.incrementIf(turn.omitted() != null, CoverageCounters.Case.PROMPT_REDUCED);
      for (RecordedCall call : calls) {
        checkDeletedMessages(log, call);
        if (call.request.attempt() == 1
            && scenario.bot.history() == Scenario.FULL_HISTORY
            && !call.request.conversation().equals(Autoresponder.CONVERSATION)) {
          checkMissingMessages(log, turn, call, earlierCalls);
        }
      }
      earlierCalls.addAll(calls);
    }
  }

  private void checkDeletedMessages(ConversationLog log, RecordedCall call) {
    log.findEvents(ConversationEvent.Type.DELETED)
        .filter(event -> call.includesMessage(event.ref()))
        // After retention has removed its id, a redelivery is a new message.
        .filter(
            event ->
                history
                    .findMessageEvents(event.ref())
                    .noneMatch(stored -> stored.id() > event.id()))
        .forEach(
            event ->
                assertHolds(
                    history.getPromptTime(call) <= toMillis(event.at()),
                    "%s includes %s, which was deleted",
                    call,
                    event.ref()));
  }

  /**
   * A turn's first prompt is not reduced, so only an earlier turn can justify a missing message.
   */
  private void checkMissingMessages(
      ConversationLog log, Turn turn, RecordedCall call, List<RecordedCall> earlierCalls) {
    long promptTime = history.getPromptTime(call);
    log.findEvents(ConversationEvent.Type.MESSAGE)
        .filter(
            event ->
                event.at().isBefore(turn.startedAt())
                    && !call.includesMessage(event.message().id()))
        .filter(event -> promptTime - toMillis(event.at()) < scenario.engineConfig.getRetentionMs())
        .forEach(
            event -> {
              String id = event.message().id();
              assertHolds(
                  log.getDeletionTime(id) <= promptTime
                      || wasDiscarded(log, id)
                      || wasAnsweredWithout(event, earlierCalls),
                  "%s lacks %s, though no call without it had succeeded",
                  call,
                  id);
            });
  }

  private boolean wasDiscarded(ConversationLog log, String messageId) {
    return log.listTurns().stream()
        .anyMatch(
            turn ->
                turn.covers().contains(messageId)
                    && history.countDeadLetters(turn.id(), DeadLetter.Status.DISCARDED) > 0);
  }

  /** An answer after an overflow sets a size limit, which later excludes any old message. */
  private boolean wasAnsweredWithout(ConversationEvent message, List<RecordedCall> calls) {
    boolean hasOverflowed = false;
    for (RecordedCall call : calls) {
      boolean excludesMessage =
          call.startedAt > toMillis(message.at()) && !call.includesMessage(message.message().id());
      if ((hasOverflowed || (excludesMessage && call.request.attempt() > 1))
          && history.wasAccepted(call)) {
        return true;
      }
      hasOverflowed |= call.behavior == FakeProvider.Behavior.CONTEXT_OVERFLOW;
    }
    return false;
  }

  /** Applies to a model's reply in one part, whose text is unique, unless it was redriven. */
  private void checkUndeliveredReply(RecordedSend lostSend) {
    String replyId = lostSend.outgoing.id();
    String text = lostSend.outgoing.reply().text();
    if (!text.equals(lostSend.outgoing.text())
        || history.findCallByAnswer(text).isEmpty()
        || history.findRedrives(replyId).findAny().isPresent()) {
      return;
    }
    long reportedAt =
        history
            .findRequests(Request.Action.REPORT_UNDELIVERED, replyId)
            .filter(Request::isAcknowledged)
            .mapToLong(report -> report.respondedAt)
            .min()
            .orElse(Long.MAX_VALUE);
    for (RecordedCall call : history.calls) {
      boolean includesReply =
          call.request.messages().stream().anyMatch(message -> message.content().equals(text));
      assertHolds(
          !includesReply || history.getPromptTime(call) <= reportedAt,
          "%s includes %s, which was undelivered",
          call,
          replyId);
    }
  }
}
