package dev.lull.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.faults.InvariantChecker.Violation;
import dev.lull.server.faults.WriteLedger.Action;
import dev.lull.view.ToolCall;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifies that the ledger detects every kind of violation, and accepts what Lull may do. */
class WriteLedgerTest {
  private static final String CHAT = "chat";

  private final RecordedHistory history = new RecordedHistory();
  private final WriteLedger ledger = history.writeLedger;

  @Test
  void acceptsWriteWhoseCheckMayPrecedeNewerMessage() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    ledger.recordVersion(CHAT, 2);
    applyAndReportWrite("call", serial);
    ledger.recordPrompt(CHAT, 1, Set.of());
    ledger.recordPrompt(CHAT, 2, Set.of(serial));
    ledger.recordFinalStatus("call", ToolCall.Status.SUCCEEDED);
    assertThat(findViolations()).isEmpty();
  }

  @Test
  void detectsWriteRequestedAfterNewerMessage() {
    ledger.recordVersion(CHAT, 2);
    applyAndReportWrite("call", ledger.recordRequest(CHAT, 1, false));
    assertThat(findViolations()).containsExactly(Violation.WRITE_STALE_OR_UNAPPROVED);
  }

  @Test
  void detectsRetryAfterNewerMessage() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    ledger.recordVersion(CHAT, 2);
    sendRequest(WriteLedger.WRITE_TOOL, "call", "call", serial, Action.THROTTLE);
    applyAndReportWrite("call", serial);
    assertThat(findViolations()).containsExactly(Violation.WRITE_STALE_OR_UNAPPROVED);
  }

  @Test
  void detectsWriteWithoutApproval() {
    applyAndReportWrite("call", ledger.recordRequest(CHAT, 1, true));
    assertThat(findViolations()).containsExactly(Violation.WRITE_STALE_OR_UNAPPROVED);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void acceptsOnlyApprovalOfCurrentVersion(long reviewedVersion) {
    int serial = ledger.recordRequest(CHAT, 1, true);
    ledger.recordVersion(CHAT, 2);
    ledger.recordApproval(serial, reviewedVersion);
    applyAndReportWrite("call", serial);
    assertThat(findViolations().contains(Violation.WRITE_STALE_OR_UNAPPROVED))
        .isEqualTo(reviewedVersion == 1);
  }

  @Test
  void detectsResendOfWriteThatMayHaveRun() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    sendRequest(WriteLedger.WRITE_TOOL, "call", "call", serial, Action.DROP);
    applyAndReportWrite("call", serial);
    assertThat(findViolations()).containsExactly(Violation.WRITE_REPEATED);
  }

  @Test
  void acceptsResendOfIdempotentCallOnlyWithSameKey() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    ledger.recordOutput(WriteLedger.formatReceipt(serial));
    sendRequest(WriteLedger.IDEMPOTENT_TOOL, "call", "key", serial, Action.APPLY);
    sendRequest(WriteLedger.IDEMPOTENT_TOOL, "call", "key", serial, Action.APPLY);
    assertThat(findViolations()).isEmpty();
    sendRequest(WriteLedger.IDEMPOTENT_TOOL, "call", "other key", serial, Action.APPLY);
    assertThat(findViolations()).containsExactly(Violation.WRITE_REPEATED);
  }

  @Test
  void detectsKeyWithTwoBodies() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    sendRequest(WriteLedger.IDEMPOTENT_TOOL, "first", "key", serial, Action.DROP);
    sendRequest(WriteLedger.IDEMPOTENT_TOOL, "second", "key", serial, Action.DROP);
    assertThat(findViolations()).containsExactly(Violation.RESEND_DIFFERS);
  }

  @Test
  void detectsLoopThatRestartsAndWritesAgain() {
    applyAndReportWrite("first", ledger.recordRequest(CHAT, 1, false));
    applyAndReportWrite("second", ledger.recordRequest(CHAT, 1, false));
    assertThat(findViolations()).containsExactly(Violation.WRITE_REPEATED);
  }

  @Test
  void detectsOneLaterPromptWithoutWrite() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    applyAndReportWrite("call", serial);
    ledger.recordPrompt(CHAT, 2, Set.of());
    ledger.recordPrompt(CHAT, 2, Set.of(serial));
    assertThat(findViolations()).containsExactly(Violation.WRITE_MISSING_FROM_PROMPT);
  }

  @Test
  void detectsWriteThatNoReplyReports() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    sendRequest(WriteLedger.WRITE_TOOL, "call", "call", serial, Action.APPLY);
    assertThat(findViolations()).containsExactly(Violation.WRITE_UNREPORTED);
  }

  @Test
  void detectsStatusThatContradictsLedger() {
    applyAndReportWrite("applied", ledger.recordRequest(CHAT, 1, false));
    ledger.recordFinalStatus("applied", ToolCall.Status.FAILED);
    ledger.recordFinalStatus("unsent", ToolCall.Status.SUCCEEDED);
    assertThat(new InvariantChecker(history).getViolations())
        .isEqualTo(Map.of(Violation.WRITE_WITH_WRONG_STATUS, List.of("applied", "unsent")));
  }

  @Test
  void refusesCallThatArrivesAfterResolution() {
    int serial = ledger.recordRequest(CHAT, 1, false);
    assertThat(ledger.fenceCall("call")).isFalse();
    sendRequest(WriteLedger.WRITE_TOOL, "call", "call", serial, Action.APPLY);
    assertThat(ledger.getAppliedCount()).isZero();
    assertThat(ledger.getLateRequestCount()).isOne();
  }

  private void applyAndReportWrite(String callId, int serial) {
    sendRequest(WriteLedger.WRITE_TOOL, callId, callId, serial, Action.APPLY);
    ledger.recordOutput(WriteLedger.formatReceipt(serial));
  }

  private void sendRequest(String tool, String callId, String key, int serial, Action action) {
    ObjectNode envelope = Json.object().put("id", callId).put("tool", tool);
    envelope.putObject("arguments").put("serial", serial);
    ledger.recordArrival(key, envelope.toString(), action);
  }

  private Set<Violation> findViolations() {
    return new InvariantChecker(history).getViolations().keySet();
  }
}
