package dev.lull.simulation;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.spi.ToolRequest;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** P10 for one call: checks its stored attempts and result against the receiver's ledger. */
final class LedgerChecker extends ToolChecker {
  LedgerChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.NO_REPEATED_ACTION, context, scenario);
  }

  @Override
  void check() {
    Set<String> storedIds = history.toolCalls.stream().map(ToolCallLog::getId).collect(toSet());
    for (LedgerEntry entry : history.ledger) {
      assertHolds(storedIds.contains(entry.request.id()), "%s was sent, and never stored", entry);
    }
    for (ToolCallLog call : history.toolCalls) {
      List<LedgerEntry> entries = history.findLedgerEntries(call).collect(toList());
      checkRequests(call, entries);
      checkSingleResult(call);
      checkSuccessfulAttempts(call, entries);
      if (call.isWrite()) {
        checkResends(call, entries);
        checkStatus(call, entries);
        checkResponseRecorded(call, entries);
      }
    }
    checkIdempotencyKeys();
  }

  private void checkRequests(ToolCallLog call, List<LedgerEntry> entries) {
    List<Attempt> attempts = call.getAttempts();
    for (int index = 0; index < entries.size(); index++) {
      LedgerEntry entry = entries.get(index);
      assertHolds(
          index < attempts.size() && toMillis(attempts.get(index).at()) <= entry.receivedAt,
          "%s was sent before attempt %d was stored",
          entry,
          index + 1);
      assertHolds(
          entry.request.arguments().toString().equals(call.getLastState().arguments().toString()),
          "%s was sent as %s",
          call,
          entry);
    }
  }

  /** The late response to an earlier attempt does not end the one in flight. */
  private void checkSuccessfulAttempts(ToolCallLog call, List<LedgerEntry> entries) {
    for (Attempt attempt : call.getAttempts()) {
      long startedAt = toMillis(attempt.at());
      assertHolds(
          attempt.outcome() != Outcome.OK
              || getTool(call) == null
              || entries.stream()
                  .anyMatch(
                      entry ->
                          startedAt <= entry.receivedAt
                              && entry.succeededAt <= startedAt + attempt.durationMs()),
          "%s has a successful attempt at %s, which its receiver had not answered",
          call,
          Trace.formatTime(startedAt));
    }
  }

  private void checkSingleResult(ToolCallLog call) {
    for (int index = 1; index < call.states.size(); index++) {
      ToolCall previous = call.states.get(index - 1);
      ToolCall current = call.states.get(index);
      boolean isUnchanged =
          previous.status() == current.status()
              && Objects.equals(previous.result(), current.result());
      // A frozen node can still send a write after an operator has found that it had no effect.
      boolean isLateSuccess =
          previous.status() == ToolCall.Status.FAILED
              && previous.resolvedBy() != null
              && current.lateResult() != null;
      assertHolds(
          isUnchanged
              || isLateSuccess
              || (previous.status() == ToolCall.Status.UNKNOWN
                  ? current.resolvedBy() != null
                  : !previous.status().isSettled()),
          "%s was %s, and then %s",
          call,
          previous.status(),
          current.status());
    }
  }

  private void checkResends(ToolCallLog write, List<LedgerEntry> entries) {
    long deliveredCount =
        entries.stream().filter(entry -> !entry.behavior.isNotDelivered()).count();
    boolean isIdempotent = getTool(write).effect() == Tool.Effect.IDEMPOTENT;
    coverage.incrementIf(deliveredCount > 1, ToolCase.IDEMPOTENT_WRITE_RESENT);
    assertHolds(isIdempotent || deliveredCount <= 1, "%s was sent %d times", write, deliveredCount);
    for (LedgerEntry entry : entries) {
      boolean isLate =
          !write.wasInFlightAt(entry.receivedAt - MAX_DISPATCH_DELAY_MS)
              && write.getAttempts().stream()
                  .allMatch(
                      attempt -> toMillis(attempt.at()) <= entry.receivedAt - MAX_DISPATCH_DELAY_MS)
              && entry.receivedAt < write.removedAt;
      coverage.incrementIf(entry.isAfterResume, ToolCase.WRITE_SENT_AFTER_RESUME);
      assertHolds(!isLate || entry.isAfterResume, "%s was sent after its attempt had ended", entry);
    }
  }

  /** Only an operator may declare that a write which was executed has failed. */
  private void checkStatus(ToolCallLog write, List<LedgerEntry> entries) {
    ToolCall call = write.getLastState();
    coverage.incrementIf(
        call.attempts().stream()
            .anyMatch(attempt -> String.valueOf(attempt.error()).contains("lease")),
        ToolCase.WRITE_INTERRUPTED);
    coverage.incrementIf(call.lateResult() != null, ToolCase.LATE_RESULT_RECORDED);
    assertHolds(
        call.lateResult() == null || wasReturned(call.lateResult(), entries),
        "%s has the late result %s, which its receiver did not return",
        write,
        call.lateResult());
    if (write.hasHadStatus(ToolCall.Status.UNKNOWN)) {
      assertHolds(
          call.attempts().stream()
              .anyMatch(
                  attempt ->
                      attempt.outcome() != Outcome.NOT_DELIVERED
                          && attempt.outcome() != Outcome.REJECTED),
          "%s was UNKNOWN, though no attempt can have run",
          write);
    } else if (call.status() == ToolCall.Status.SUCCEEDED) {
      assertHolds(
          wasReturned(call.result(), entries),
          "%s has the result %s, which its receiver did not return",
          write,
          call.result());
    } else if (!call.status().isActive()) {
      assertHolds(
          entries.stream().noneMatch(LedgerEntry::isExecuted),
          "%s is %s, but was executed",
          write,
          call.status());
    }
  }

  private static boolean wasReturned(JsonNode result, List<LedgerEntry> entries) {
    return entries.stream()
        .anyMatch(entry -> entry.behavior.isSuccess() && entry.result.equals(result.asText()));
  }

  /** No message, pause, higher version or budget interrupts a write, and no success is lost. */
  private void checkResponseRecorded(ToolCallLog write, List<LedgerEntry> entries) {
    for (LedgerEntry entry : entries) {
      if (entry.behavior.isSuccess()
          && entry.succeededAt + MAX_COMMIT_LAG_MS < write.removedAt
          && wasFaultFree(
              write.getId(), write.getFirstAttemptTime(), entry.succeededAt + MAX_COMMIT_LAG_MS)) {
        boolean isInTime =
            entry.succeededAt - entry.receivedAt + MAX_COMMIT_LAG_MS
                < getTool(write).timeout().toMillis();
        assertHolds(
            !isInTime
                || write.hadStatusAt(
                    entry.succeededAt + MAX_COMMIT_LAG_MS, ToolCall.Status.SUCCEEDED),
            "%s succeeded within its timeout, and that was not recorded",
            write);
      }
    }
  }

  /** Requests share a key only if they belong to one call, or have one {@code once_per} value. */
  private void checkIdempotencyKeys() {
    Map<String, String> identitiesByKey = new HashMap<>();
    Map<String, String> keysByIdentity = new HashMap<>();
    for (LedgerEntry entry : history.ledger) {
      ToolRequest request = entry.request;
      String key = request.idempotencyKey();
      String identity =
          scenario.tools.getTool(request.tool()).oncePer() == null
              ? request.id()
              : request.tool() + " " + request.arguments().path("order").asInt();
      assertHolds(
          identitiesByKey.computeIfAbsent(key, absentKey -> identity).equals(identity),
          "%s has the idempotency key of another action",
          entry);
      assertHolds(
          keysByIdentity.computeIfAbsent(identity, absentIdentity -> key).equals(key),
          "%s changed its idempotency key",
          entry);
    }
  }
}
