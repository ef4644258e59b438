package dev.lull.simulation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import dev.lull.view.TaskRun;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Counts the cases that a range of seeds reaches, so that a run cannot pass without exercising each
 * one.
 */
final class CoverageCounters {
  /** Cases that no other enum represents. */
  enum Case {
    REDELIVERY_DEDUPLICATED,
    SUBMISSION_DEDUPLICATED,
    REQUEST_UNAVAILABLE,
    INVALID_EDIT_REJECTED,
    PIN_REJECTED,
    DUPLICATE_CALL_RESULT,
    DUPLICATE_SEND_RESULT,
    REPAIR,
    PROBE,
    PROBE_ORDER_CHECKED,
    FALLBACK_RULE,
    LATER_PART_SENT,
    VERIFIED_DELIVERED,
    VERIFIED_NOT_DELIVERED,
    VERIFICATION_FAILED,
    SENT_AFTER_RESUME,
    ALERT,
    REPLY_CANCELLED,
    STALE_BUT_PINNED,
    STALE_AT_DISCARD_LIMIT,
    HEAD_START_CANCELLED,
    REMOVED_BY_RETENTION,
    OLD_VERSION_SUPERSEDED,
    WAIT_TIMED,
    BUDGET_TIMED,
    WORKFLOW_BUDGET_TIMED,
    TAKEOVER_TIMED,
    TURN_QUEUE_TIMED,
    RUN_QUEUE_TIMED,
    TURN_QUEUED_BEHIND_RUNS,
    HOLD_TIMED,
    STEP_REMOVED,
    REVIEW_WITHOUT_STEP,
    FAILED_AFTER_MODEL_CHANGE,
    MODEL_SKIPPED_BY_BREAKER,
    RENDER_FAILURE,
    PROMPT_REDUCED,
    RECOVERED_FROM_REJECTION,
    KEY_QUARANTINED,
    COMMAND_ROLLED_BACK,
    PIN_DEFERRED,
    PIN_BLOCKED,
    PINNED_FAILURE,
    LOST_PART_RESENT
  }

  private static final List<Class<? extends Enum<?>>> EXPECTED_TYPES =
      List.of(
          Fault.class,
          Request.Action.class,
          FakeProvider.Behavior.class,
          FakeReceiver.Behavior.class,
          Outcome.class,
          Turn.Result.class,
          ConversationEvent.Type.class,
          Run.Status.class,
          RunEvent.Type.class,
          DeadLetter.Kind.class,
          DeadLetter.Status.class,
          ToolCall.Status.class,
          ToolUseGenerator.Defect.class,
          ToolCase.class,
          TaskRun.Status.class,
          WorkflowCase.class,
          Case.class);

  private static final Set<Enum<?>> UNSIMULATED_CASES = Set.of(ConversationEvent.Type.TRANSCRIBED);

  /**
   * The cases that occur so rarely that a change of the random draws can omit one from the default
   * range.
   */
  private static final Set<Enum<?>> RARE_CASES =
      Set.of(
          Case.REPLY_CANCELLED,
          Case.TAKEOVER_TIMED,
          Case.TURN_QUEUED_BEHIND_RUNS,
          Turn.Result.SUPPRESSED,
          ToolCase.APPROVAL_CANCELLED_BY_MODEL,
          ToolCase.APPROVAL_JOINED,
          ToolCase.APPROVAL_REVOKED,
          ToolCase.BLOCKED_BY_UNKNOWN_CALL,
          ToolCase.DEDUPLICATED_ACROSS_VERSIONS,
          ToolCase.ERASURE_DURING_WRITE,
          ToolCase.REPEATED_AFTER_REPORT,
          ToolCase.ROUND_LIMIT_REACHED,
          ToolCase.VERSION_DURING_WRITE,
          ToolCase.WRITE_CANCELLED_BEFORE_RETRY);

  /** The seed count from which the rare cases are required too. */
  private static final int LONG_RUN_SEED_COUNT = 10_000;

  private final Map<Enum<?>, Long> counts = new HashMap<>();

  void increment(Enum<?> coveredCase) {
    counts.merge(coveredCase, 1L, Long::sum);
  }

  void incrementIf(boolean condition, Enum<?> coveredCase) {
    if (condition) {
      increment(coveredCase);
    }
  }

  List<String> listUncoveredCases(int seedCount) {
    return streamExpectedCases()
        .filter(
            coveredCase -> seedCount >= LONG_RUN_SEED_COUNT || !RARE_CASES.contains(coveredCase))
        .filter(coveredCase -> !counts.containsKey(coveredCase))
        .map(CoverageCounters::getQualifiedName)
        .collect(toList());
  }

  private static Stream<Enum<?>> streamExpectedCases() {
    return EXPECTED_TYPES.stream()
        .flatMap(type -> Arrays.<Enum<?>>stream(type.getEnumConstants()))
        .filter(coveredCase -> !UNSIMULATED_CASES.contains(coveredCase));
  }

  private static String getQualifiedName(Enum<?> coveredCase) {
    String type = coveredCase.getDeclaringClass().getName();
    return type.substring(type.lastIndexOf('.') + 1).replace('$', '.') + "." + coveredCase;
  }

  @Override
  public String toString() {
    return streamExpectedCases()
        .map(
            coveredCase ->
                String.format(
                    "%10d  %s%n",
                    counts.getOrDefault(coveredCase, 0L), getQualifiedName(coveredCase)))
        .collect(joining());
  }
}
