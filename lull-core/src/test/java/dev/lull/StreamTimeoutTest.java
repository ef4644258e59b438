package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testing.HeldCall;
import dev.lull.view.Outcome;
import org.junit.jupiter.api.Test;

/** Timeouts for the first token and between tokens. */
class StreamTimeoutTest extends AbstractStepTest {

  @Test
  void callsNextModelBeforeRetryOfSilentOne() {
    startLull(
        Step.named("draft")
            .model(primary.model().firstTokenTimeout(parseDuration("2s")))
            .model(backup.model()));
    String runId = submitRun("s");
    advanceClock("2s");
    assertThat(primary.lastCall().isCancelled()).isTrue();

    backup.lastCall().fail(Outcome.ACCOUNT);
    primary.lastCall().answer("ok");

    assertThat(getOutcomes(getRun(runId).attempts()))
        .containsExactly(Outcome.TIMEOUT, Outcome.ACCOUNT, Outcome.OK);
  }

  @Test
  void endsStreamOnlyAfterIdleTimeoutSinceLastToken() {
    startLull(Step.named("draft").model(primary.model().idleTimeout(parseDuration("3s"))));
    String runId = submitRun("s");
    HeldCall call = primary.lastCall();
    advanceClock("10s");
    call.request().streamListener().onText("a");
    advanceClock("2s");
    call.request().streamListener().onActivity();
    advanceClock("2999ms");
    assertThat(call.isCancelled()).isFalse();

    advanceClock("1ms");
    assertThat(getRun(runId).attempts().get(0).error()).isEqualTo("no further token in 3s");
  }
}
