package dev.lull.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.faults.InvariantChecker.Violation;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each violation of a workflow is detected. */
class WorkflowLedgerTest {
  private final RecordedHistory history = new RecordedHistory();
  private final WorkflowLedger ledger = history.workflowLedger;

  @Test
  void acceptsResendAndLateArrivalOfEarlierAttempt() {
    ledger.recordModelCall(createElementInput(), 2, 2);
    ledger.recordSend("id-1", createInput("announce", 2));
    ledger.recordSend("id-1", createInput("announce", 2));
    ledger.recordModelCall(createElementInput(), 1, 1);
    ledger.recordSend("id-2", createInput("confirm", 2));
    ledger.recordResult(createInput("result", 2));

    assertThat(getViolations()).isEmpty();
    assertThat(ledger.getCrossRevisionRunCount()).isEqualTo(1);
  }

  @Test
  void detectsCallAfterOutputWasUsed() {
    ledger.recordWrite(createInput("charge", 1));
    ledger.recordModelCall(createElementInput(), 2, 1);

    assertThat(getViolations()).containsExactly(Violation.TASK_REPEATED);
  }

  @Test
  void detectsRepeatedAttemptNumber() {
    ledger.recordModelCall(createElementInput(), 1, 1);
    ledger.recordModelCall(createElementInput(), 1, 1);

    assertThat(getViolations()).containsExactly(Violation.TASK_REPEATED);
  }

  @Test
  void detectsThirdCallOfTask() {
    for (int attemptNumber = 1; attemptNumber <= 3; attemptNumber++) {
      ledger.recordModelCall(createElementInput(), attemptNumber, 1);
    }

    assertThat(getViolations()).containsExactly(Violation.TOO_MANY_CALLS);
  }

  @Test
  void detectsChangedOutput() {
    ledger.recordWrite(createInput("charge", 1));
    ledger.recordSend("id-1", createInput("confirm", 2));

    assertThat(getViolations()).containsExactly(Violation.TASK_WITH_TWO_OUTPUTS);
  }

  @Test
  void detectsSendUnderTwoIds() {
    ledger.recordSend("id-1", createInput("confirm", 1));
    ledger.recordSend("id-2", createInput("confirm", 1));

    assertThat(getViolations()).containsExactly(Violation.SEND_REPEATED);
  }

  @Test
  void detectsResultWithoutSend() {
    ledger.recordSend("id-1", createInput("announce", 1));
    ledger.recordResult(createInput("result", 1));

    assertThat(getViolations()).containsExactly(Violation.SEND_LOST);
  }

  @Test
  void detectsTaskOfOtherRevision() {
    ledger.recordWrite(createInput("charge", 1));
    ledger.recordSend("id-1", createInput("confirm", 1).put("revision", 2));

    assertThat(getViolations()).containsExactly(Violation.RUN_WITH_TWO_DEFINITIONS);
  }

  private Set<Violation> getViolations() {
    return new InvariantChecker(history).getViolations().keySet();
  }

  /** Returns the input of {@code price[0]}. */
  private static ObjectNode createElementInput() {
    ObjectNode input = createInput("price", 0).put("index", 0);
    input.putObject("outputs");
    return input;
  }

  /** Returns an input with the output of attempt {@code attemptNumber} of {@code price[0]}. */
  private static ObjectNode createInput(String task, int attemptNumber) {
    ObjectNode input = Json.object().put("subject", "order-1").put("revision", 1).put("task", task);
    input.putObject("outputs").putArray("price").addObject().put("attempt", attemptNumber);
    return input;
  }
}
