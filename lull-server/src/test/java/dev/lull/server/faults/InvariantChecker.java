package dev.lull.server.faults;

import dev.lull.view.Reply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the invariant violations in a {@link RecordedHistory}. */
final class InvariantChecker {
  /**
   * Models x (1 + retries + repairs), for the bot and the step without tools in {@code lull.yaml}.
   */
  static final int MAX_CALLS_PER_TURN = 2;

  static final int MAX_CALLS_PER_RUN = 3;

  /** A kind of invariant violation. */
  enum Violation {
    MESSAGE_LOST,
    MESSAGE_IN_TWO_REPLIES,
    REPLY_OUT_OF_ORDER,
    REPLY_TO_OTHER_MESSAGES,
    RESEND_DIFFERS,
    RUN_LOST,
    RUN_WITH_TWO_RESULTS,
    RUN_WITH_TWO_NOTIFICATIONS,
    TOO_MANY_CALLS,
    WRITE_STALE_OR_UNAPPROVED,
    WRITE_REPEATED,
    WRITE_MISSING_FROM_PROMPT,
    WRITE_UNREPORTED,
    WRITE_WITH_WRONG_STATUS,
    TASK_REPEATED,
    TASK_WITH_TWO_OUTPUTS,
    SEND_REPEATED,
    SEND_LOST,
    RUN_WITH_TWO_DEFINITIONS
  }

  private final Map<Violation, List<String>> violations = new EnumMap<>(Violation.class);

  InvariantChecker(RecordedHistory recorded) {
    synchronized (recorded) {
      recorded.messagesByConversation.forEach(
          (conversation, messageIds) ->
              checkConversation(
                  conversation,
                  messageIds,
                  recorded.repliesByConversation.getOrDefault(conversation, List.of())));
      recorded.runIds.stream()
          .filter(run -> !recorded.notificationIdsByRun.containsKey(run))
          .forEach(run -> recordViolation(Violation.RUN_LOST, run));
      checkSingleValue(recorded.bodiesByWebhookId, Violation.RESEND_DIFFERS);
      checkSingleValue(recorded.resultsByRun, Violation.RUN_WITH_TWO_RESULTS);
      checkSingleValue(recorded.notificationIdsByRun, Violation.RUN_WITH_TWO_NOTIFICATIONS);
      checkCallLimit(recorded.callCountsByTurn, MAX_CALLS_PER_TURN);
      checkCallLimit(recorded.callCountsByRun, MAX_CALLS_PER_RUN);
      recorded.writeLedger.findViolations(this::recordViolation);
      recorded.workflowLedger.findViolations(this::recordViolation);
    }
  }

  /** Returns the details of the violations, by kind. */
  Map<Violation, List<String>> getViolations() {
    return violations;
  }

  /** Returns true if all acknowledged work has a result. Pending work is reported as lost. */
  boolean isComplete() {
    return !violations.containsKey(Violation.MESSAGE_LOST)
        && !violations.containsKey(Violation.RUN_LOST)
        && !violations.containsKey(Violation.WRITE_UNREPORTED);
  }

  private void checkConversation(String conversation, Set<String> messageIds, List<Reply> replies) {
    Set<String> covered = new HashSet<>();
    int maxMessageId = -1;
    for (Reply reply : replies) {
      if (!reply.source().equals("fallback") && !reply.text().endsWith(reply.covers().toString())) {
        recordViolation(Violation.REPLY_TO_OTHER_MESSAGES, reply.toString());
      }
      for (String message : reply.covers()) {
        if (!covered.add(message)) {
          recordViolation(Violation.MESSAGE_IN_TWO_REPLIES, conversation + "/" + message);
        } else if (Integer.parseInt(message) < maxMessageId) {
          recordViolation(Violation.REPLY_OUT_OF_ORDER, conversation + "/" + message);
        }
        maxMessageId = Math.max(maxMessageId, Integer.parseInt(message));
      }
    }
    messageIds.stream()
        .filter(message -> !covered.contains(message))
        .forEach(message -> recordViolation(Violation.MESSAGE_LOST, conversation + "/" + message));
  }

  private void checkSingleValue(Map<String, ? extends Set<?>> valuesById, Violation violation) {
    valuesById.forEach(
        (id, recorded) -> {
          if (recorded.size() > 1) {
            recordViolation(violation, id + ": " + recorded);
          }
        });
  }

  private void checkCallLimit(Map<String, Integer> callCounts, int maxCallCount) {
    callCounts.forEach(
        (id, callCount) -> {
          if (callCount > maxCallCount) {
            recordViolation(Violation.TOO_MANY_CALLS, id + ": " + callCount);
          }
        });
  }

  private void recordViolation(Violation violation, String detail) {
    violations.computeIfAbsent(violation, absent -> new ArrayList<>()).add(detail);
  }
}
