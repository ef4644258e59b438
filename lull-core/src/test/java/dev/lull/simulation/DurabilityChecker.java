package dev.lull.simulation;

import dev.lull.Flow;
import dev.lull.Message;
import dev.lull.spi.Outgoing;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Receipt;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * P1: checks that acknowledged requests are stored, and that all work reaches an outcome or a dead
 * letter.
 */
final class DurabilityChecker extends InvariantChecker {
  DurabilityChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.DURABILITY, context, scenario);
  }

  @Override
  void check() {
    history.requests.stream().filter(Request::isAcknowledged).forEach(this::checkRequestStored);
    history.conversations.stream()
        .filter(log -> log.erasedAt == ConversationLog.NEVER)
        .forEach(this::checkMessageOutcomes);
    history.runs.forEach(this::checkRunOutcome);
    history.toolCalls.forEach(this::checkApprovalNotified);
    history.sends.stream().filter(send -> send.isLost).forEach(this::checkLostPart);
    for (History.Removal removal : history.removals) {
      boolean isExpired =
          removal.isFinished && removal.ageMs >= scenario.engineConfig.getRetentionMs();
      assertHolds(isExpired, "%s was removed before its retention expired", removal.description);
    }
  }

  private void checkRequestStored(Request request) {
    Predicate<Instant> isBeforeResponse = at -> toMillis(at) <= request.respondedAt;
    if (request.result instanceof Receipt) {
      boolean isStored =
          history
              .findMessageEvents(request.detail)
              .map(ConversationEvent::at)
              .anyMatch(isBeforeResponse);
      boolean isErased = history.wasErased(request.target, request.sentAt, request.respondedAt);
      assertHolds(isStored || isErased, "%s was acknowledged before it was stored", request);
    } else if (request.result instanceof Submission) {
      boolean isStored =
          history
              .findRuns(request.target)
              .map(run -> run.getFirstState().createdAt())
              .anyMatch(isBeforeResponse);
      assertHolds(isStored, "%s was acknowledged before it was stored", request);
    } else if (request.result instanceof Run) {
      Run returnedRun = (Run) request.result;
      boolean isStored =
          history
              .findRuns(request.target)
              .map(RunLog::getLastState)
              .anyMatch(
                  run ->
                      run.status() == returnedRun.status()
                          && Objects.equals(run.output(), returnedRun.output()));
      assertHolds(
          isStored,
          "%s returned a status or output that differs from the run's final state",
          request);
    }
  }

  private void checkMessageOutcomes(ConversationLog log) {
    Set<String> pendingMessageIds = new TreeSet<>();
    boolean isPaused = false;
    for (ConversationEvent event : log.events) {
      if (event.type() == ConversationEvent.Type.PAUSED) {
        isPaused = true;
        pendingMessageIds.clear(); // A pause transfers them to staff.
      } else if (event.type() == ConversationEvent.Type.RESUMED) {
        isPaused = false;
      } else if (event.type() == ConversationEvent.Type.MESSAGE && !isPaused) {
        pendingMessageIds.add(event.message().id());
      } else if (event.type() == ConversationEvent.Type.DELETED) {
        pendingMessageIds.remove(event.ref());
      } else if (event.turn() != null && isFinalOutcome(event.turn())) {
        pendingMessageIds.removeAll(event.turn().covers());
      }
      checkEventDelivered(event);
    }
    assertHolds(
        pendingMessageIds.isEmpty(), "%s have no reply and no dead letter", pendingMessageIds);
  }

  private boolean isFinalOutcome(Turn turn) {
    return isAnswered(turn)
        || turn.outcome() == Turn.Result.SUPPRESSED
        || hasUnresolvedDeadLetter(turn.id());
  }

  /** A part whose loss Lull acknowledged is sent again, or its reply has a dead letter. */
  private void checkLostPart(RecordedSend lostSend) {
    String replyId = lostSend.outgoing.id();
    int part = lostSend.outgoing.part();
    boolean isReported =
        history
            .findRequests(Request.Action.REPORT_UNDELIVERED, replyId)
            .anyMatch(
                report ->
                    report.isAcknowledged()
                        && report.sentAt >= lostSend.sentAt
                        && report.detail.equals(String.valueOf(part)));
    if (isReported
        && !history.wasErased(lostSend.getKey(), lostSend.getCreatedAt(), Long.MAX_VALUE)) {
      boolean isResent =
          history
              .findAcceptedSends(replyId)
              .anyMatch(send -> send != lostSend && send.outgoing.part() == part);
      coverage.incrementIf(isResent, CoverageCounters.Case.LOST_PART_RESENT);
      assertHolds(
          isResent || hasUnresolvedDeadLetter(replyId),
          "%s was reported undelivered, and has no dead letter",
          lostSend);
    }
  }

  /** A node that lacks the step can reject or cancel a run, and has no destination to notify. */
  private boolean wasEndedWithoutStep(Run run) {
    boolean isCancelled = run.status() == Run.Status.CANCELLED;
    return (isCancelled || run.status() == Run.Status.REJECTED)
        && history
            .findRequests(isCancelled ? Request.Action.CANCEL : Request.Action.REJECT, run.id())
            .anyMatch(
                request ->
                    request.mayHaveCommitted() && request.node.hasLackedStepSince(request.sentAt));
  }

  private void checkEventDelivered(ConversationEvent event) {
    Turn turn = event.turn();
    Message message = event.message();
    if (event.type() == ConversationEvent.Type.MESSAGE && !scenario.bot.notifications().isEmpty()) {
      checkDelivered("message.received", "/message/id", message.id());
    } else if (scenario.bot.channel() != null && turn != null && isReleased(turn)) {
      checkDelivered(Outgoing.REPLY, "/id", getReplyId(turn));
    } else if (scenario.bot.channel() != null
        && message != null
        && message.role() == Message.Role.STAFF) {
      checkDelivered(Outgoing.REPLY, "/text", message.text());
    }
  }

  private void checkRunOutcome(RunLog log) {
    Run.Status finalStatus = log.getLastState().status();
    assertHolds(
        !finalStatus.isActive() && finalStatus != Run.Status.WAITING,
        "%s is still %s",
        log.getId(),
        finalStatus);
    assertHolds(
        finalStatus != Run.Status.DEAD || hasUnresolvedDeadLetter(log.getId()),
        "%s is DEAD and has no dead letter",
        log.getId());
    for (Run state : log.states) {
      if (!state.status().isActive()
          && state.status() != Run.Status.WAITING
          && !scenario.step.notifications().isEmpty()
          && !wasEndedWithoutStep(state)) {
        String event = state.status().name().replace("HUMAN_", "").toLowerCase(Locale.ROOT);
        checkDelivered("run." + event, "/id", log.getId());
      }
    }
  }

  private void checkApprovalNotified(ToolCallLog call) {
    Flow<?> flow = call.conversation == null ? scenario.step : scenario.bot;
    if (call.hasHadStatus(ToolCall.Status.AWAITING_APPROVAL)
        && !call.wasErased()
        && !flow.notifications().isEmpty()) {
      checkDelivered("tool_call.awaiting_approval", "/id", call.getId());
    }
  }

  private boolean hasUnresolvedDeadLetter(String ref) {
    return history.countDeadLetters(ref, DeadLetter.Status.OPEN, DeadLetter.Status.DISCARDED) > 0;
  }

  /**
   * Checks that the delivery of {@code type} that has {@code value} at {@code jsonPointer} was
   * accepted in full or has a dead letter.
   */
  private void checkDelivered(String type, String jsonPointer, String value) {
    boolean isDelivered =
        history.sends.stream()
            .map(send -> send.outgoing)
            .filter(
                outgoing ->
                    outgoing.type().equals(type)
                        && outgoing.data().at(jsonPointer).asText().equals(value))
            .anyMatch(this::wereAllPartsAccepted);
    assertHolds(
        isDelivered || hasDeliveryDeadLetter(type, jsonPointer, value),
        "the %s for %s was not delivered in full, and has no dead letter",
        type,
        value);
  }

  private boolean hasDeliveryDeadLetter(String type, String jsonPointer, String value) {
    return history.deadLetters.values().stream()
        .filter(deadLetter -> deadLetter.input().path("type").asText().equals(type))
        .anyMatch(
            deadLetter ->
                deadLetter.input().at("/data" + jsonPointer).asText().equals(value)
                    && hasUnresolvedDeadLetter(deadLetter.ref()));
  }

  private boolean wereAllPartsAccepted(Outgoing outgoing) {
    Map<Integer, String> parts = new TreeMap<>();
    history
        .findAcceptedSends(outgoing.id())
        .forEach(send -> parts.put(send.outgoing.part(), send.outgoing.text()));
    String fullText =
        outgoing.type().equals(Outgoing.REPLY) ? outgoing.reply().text() : outgoing.text();
    return String.join("", parts.values()).replace(" ", "").equals(fullText.replace(" ", ""));
  }
}
