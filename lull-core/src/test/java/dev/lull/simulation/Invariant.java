package dev.lull.simulation;

import javax.annotation.Nullable;

/** The invariants that a seed can violate. Those numbered P1 to P12 are in docs/promises.md. */
enum Invariant {
  DURABILITY("P1 durability"),
  UNIQUENESS("P2 no duplicates"),
  FRESHNESS("P3 freshness"),
  LIVENESS("P4 bounded wait"),
  CALL_LIMIT("P5 bounded calls"),
  DEADLINE("P6 time budget"),
  SCHEMA_VALIDITY("P7 valid output"),
  RECOVERY("P8 recovery"),
  NO_STALE_ACTION("P9 no stale action"),
  NO_REPEATED_ACTION("P10 no repeated action"),
  NO_HIDDEN_ACTION("P11 no hidden action"),
  ISOLATION("P12 isolation"),
  FAILOVER("failover"),
  PROMPTS("prompt content"),
  TOOL_LOOP("tool loop"),
  APPROVALS("approvals"),
  TRANSCRIPTS("transcripts"),
  PINS("pins"),
  ALERTS("alerts"),
  AVAILABILITY("availability"),
  WORKFLOW_GRAPH("workflow graph"),
  WORKFLOW_EFFECTS("workflow effects"),
  ROLLBACK("rollback"),
  TERMINATION("termination"),
  NO_INTERNAL_ERROR("no internal error");

  private final String title;

  Invariant(String title) {
    this.title = title;
  }

  void assertHolds(boolean condition, String messageFormat, Object... details) {
    if (!condition) {
      throw createViolation(String.format(messageFormat, details), null);
    }
  }

  AssertionError createViolation(String message, @Nullable Throwable cause) {
    return new AssertionError(title + ": " + Trace.abbreviateIds(message), cause);
  }
}
