package dev.lull.server.console;

import static dev.lull.view.ToolCall.Status.AWAITING_APPROVAL;
import static dev.lull.view.ToolCall.Status.CANCELLED;
import static dev.lull.view.ToolCall.Status.FAILED;
import static dev.lull.view.ToolCall.Status.REJECTED;
import static dev.lull.view.ToolCall.Status.UNKNOWN;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.Observation;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;

/** Counts and sums over a set of observations. */
final class Counters {
  private final long[] countsByKind = new long[Observation.Kind.values().length];
  private final long[] toolCallCountsByStatus = new long[ToolCall.Status.values().length];
  private long replyCount;
  private long waitCount;
  private long undeliveredCount;
  private long totalWaitMs;
  private long maxWaitMs;
  private long mergedMessageCount;
  private long discardedDraftCount;
  private long failedCallCount;

  void addObservation(Observation observation) {
    countsByKind[observation.kind().ordinal()]++;
    if (observation.kind() == Observation.Kind.TURN) {
      addTurn(observation);
    } else if (observation.kind() == Observation.Kind.ATTEMPT && isFailure(observation)) {
      failedCallCount++;
    } else if (observation.outcome() instanceof ToolCall.Status) {
      toolCallCountsByStatus[observation.outcome().ordinal()]++;
    }
  }

  ObjectNode toJson() {
    return Json.object()
        .put("messages", getCount(Observation.Kind.MESSAGE))
        .put("runs", getCount(Observation.Kind.RUN_ACCEPTED))
        .put("replies", replyCount)
        .put("undelivered", undeliveredCount)
        .put("mean_wait_ms", waitCount == 0 ? 0 : totalWaitMs / waitCount)
        .put("longest_wait_ms", maxWaitMs)
        .put("merged", mergedMessageCount)
        .put("discarded", discardedDraftCount)
        .put("repeats", getCount(Observation.Kind.REPEAT))
        .put("late", getCount(Observation.Kind.LATE_RESPONSE))
        .put("fallbacks", getCount(Observation.Kind.FALLBACK))
        .put("dead_letters", getCount(Observation.Kind.DEAD_LETTER))
        .put("calls", getCount(Observation.Kind.ATTEMPT))
        .put("failed_calls", failedCallCount)
        .put("tool_calls", countToolCalls(ToolCall.Status::isSettled))
        .put("failed_tool_calls", countToolCalls(FAILED::equals))
        .put(
            "cancelled_tool_calls",
            countToolCalls(status -> status == CANCELLED || status == REJECTED))
        .put("approval_requests", countToolCalls(AWAITING_APPROVAL::equals))
        .put("unknown_tool_calls", countToolCalls(UNKNOWN::equals));
  }

  private void addTurn(Observation turn) {
    if (turn.outcome() == Turn.Result.DISCARDED) {
      discardedDraftCount++;
    } else if (turn.outcome() == Turn.Result.UNDELIVERED) {
      undeliveredCount++;
    } else if (turn.outcome() == Turn.Result.REPLIED) {
      replyCount++;
      // A reply that only reports a tool call covers no message, so nobody waited for it.
      if (turn.count() > 0) {
        addCoveredMessages(turn);
      }
    }
  }

  private void addCoveredMessages(Observation turn) {
    long waitMs = Objects.requireNonNullElse(turn.duration(), Duration.ZERO).toMillis();
    waitCount++;
    totalWaitMs += waitMs;
    maxWaitMs = Math.max(maxWaitMs, waitMs);
    mergedMessageCount += turn.count() - 1;
  }

  private long countToolCalls(Predicate<ToolCall.Status> filter) {
    return Arrays.stream(ToolCall.Status.values())
        .filter(filter)
        .mapToLong(status -> toolCallCountsByStatus[status.ordinal()])
        .sum();
  }

  /** A cancelled call is not a model failure, because Lull cancelled it. */
  private static boolean isFailure(Observation call) {
    return call.outcome() != Outcome.OK && call.outcome() != Outcome.CANCELLED;
  }

  private long getCount(Observation.Kind kind) {
    return countsByKind[kind.ordinal()];
  }
}
