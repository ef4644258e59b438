package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.spi.ModelException;
import dev.lull.spi.Provider;
import dev.lull.testing.HeldCall;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetryPolicyTest extends AbstractStepTest {

  private static ModelException newRetryAfterError(String delay) {
    return new ModelException(Outcome.TRANSIENT, "429").retryAfter(parseDuration(delay));
  }

  @Test
  void makesExactlyConfiguredCallsWhenEveryModelFails() {
    AtomicInteger callCount = new AtomicInteger();
    Provider failingProvider =
        request -> {
          callCount.incrementAndGet();
          throw new IllegalStateException("500");
        };
    startLull(
        Step.named("draft")
            .model(Model.async("a", failingProvider))
            .model(Model.async("b", failingProvider))
            .retries(2));
    for (int i = 0; i < 27; i++) {
      submitRun("t");
      advanceClock("1s");
    }

    assertThat(callCount).hasValue(6);
    assertThat(getOnlyDeadLetter().attempts()).hasSize(6);
  }

  @Test
  void doublesBackoffWithinJitterAndKeepsIdempotencyKey() {
    startLull(step.retries(3));
    String id = submitRun("t");
    for (long delay : List.of(1000L, 2000L, 4000L)) {
      int previousCallCount = primary.calls().size();
      primary.lastCall().fail(Outcome.TRANSIENT);
      clock.advance(Duration.ofMillis(delay * 3 / 4 - 1));
      assertThat(primary.calls()).hasSize(previousCallCount);
      assertThat(getRun(id).status()).isEqualTo(Run.Status.RUNNING);
      clock.advance(Duration.ofMillis(delay / 2 + 1));
      assertThat(primary.calls()).hasSize(previousCallCount + 1);
    }
    assertThat(primary.calls().stream().map(call -> call.request().idempotencyKey()).distinct())
        .hasSize(1);
  }

  @Test
  void waitsForEachRetryAfter() {
    startLull(step.retries(2));
    String id = submitRun("t");
    primary.lastCall().fail(newRetryAfterError("3s"));
    advanceClock("3s");
    primary.lastCall().fail(newRetryAfterError("7s"));
    advanceClock("10s");

    assertThat(getRun(id).attempts())
        .extracting(Attempt::at)
        .containsExactly(
            TestLull.START, TestLull.START.plusSeconds(3), TestLull.START.plusSeconds(10));
  }

  @Test
  void usesNextModelWhenRetryAfterExceedsBudget() {
    startLull(step.model(backup.model()));
    submitRun("t");
    primary.lastCall().fail(newRetryAfterError("45s"));

    assertThat(backup.calls()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"PERMANENT", "ACCOUNT", "TRUNCATED", "INVALID"})
  void usesNextModelAfterOneNonRetryableFailure(Outcome failure) {
    startLull(step.model(backup.model()).retries(3));
    String id = submitRun("t");
    primary.lastCall().fail(failure);
    backup.lastCall().answer("ok");

    assertThat(getOutcomes(getRun(id).attempts())).containsExactly(failure, Outcome.OK);
    assertThat(getRun(id).source()).isEqualTo("spare");
  }

  @Test
  void skipsRemainingModelsAfterRefusedOutcome() {
    startLull(step.model(backup.model()));
    String id = submitRun("t");
    primary.lastCall().fail(Outcome.REFUSED);

    assertThat(backup.calls()).isEmpty();
    assertThat(getRun(id).status()).isEqualTo(Run.Status.DEAD);
    assertThat(getRun(id).retryable()).isFalse();
  }

  @Test
  void reservesThirdOfBudgetForBackupAndUsesFallbackWithinBudget() {
    startLull(step.model(backup.model()).fallback(Fallback.to("canned")));
    String id = submitRun("t");
    advanceClock("40s");
    assertThat(primary.calls()).hasSize(2);
    assertThat(backup.calls()).hasSize(1);
    advanceClock("19950ms");

    assertThat(getRun(id).source()).isEqualTo("fallback");
  }

  @ParameterizedTest
  @CsvSource({"true, DEAD", "false, SUCCEEDED"})
  void usesFallbackUnlessEveryModelIsMisconfigured(
      boolean isBackupMisconfigured, Run.Status expectedStatus) {
    ModelException unknownModel =
        new ModelException(Outcome.PERMANENT, "no such model")
            .reason(ModelException.Reason.CONFIGURATION);
    startLull(step.model(backup.model()).fallback(Fallback.to("canned")));
    String id = submitRun("t");
    primary.lastCall().fail(unknownModel);
    backup
        .lastCall()
        .fail(
            isBackupMisconfigured
                ? unknownModel
                : new ModelException(Outcome.PERMANENT, "rejected"));

    assertThat(getRun(id).status()).isEqualTo(expectedStatus);
  }

  @Test
  void limitsModelsToHalfOfWorkflowBudgetIncludingQueueTime() {
    startLull(
        Step.named("draft").model(primary.model().concurrency(1)).fallback(Fallback.to("canned")));
    submitRun("ahead");
    String id = submitRun(createRequest("t").workflowBudget(parseDuration("8s")));
    advanceClock("4s");

    assertThat(getRun(id).source()).isEqualTo("fallback");
    assertThat(primary.calls()).hasSize(1);
  }

  @Test
  void usesLateResponseAndCancelsRetry() {
    startLull(step);
    String id = submitRun("t");
    HeldCall slowCall = primary.lastCall();
    advanceClock("32s");
    assertThat(slowCall.isCancelled()).isFalse();
    slowCall.answer("first");

    assertThat(getRun(id).output().asText()).isEqualTo("first");
    assertThat(primary.lastCall().isCancelled()).isTrue();
    assertThat(getOutcomes(getRun(id).attempts())).containsExactly(Outcome.OK, Outcome.CANCELLED);
  }

  @Test
  void releasesPermitOfTimedOutCallAndCancelsItAfterLinger() {
    startLull(
        Step.named("draft")
            .model(primary.model().timeout(parseDuration("1s")).concurrency(1))
            .retries(0));
    submitRun("a");
    submitRun("b");
    advanceClock("1s");
    assertThat(primary.calls()).hasSize(2);
    advanceClock("119s");
    assertThat(primary.calls().get(0).isCancelled()).isFalse();
    advanceClock("1s");
    assertThat(primary.calls().get(0).isCancelled()).isTrue();
  }

  @Test
  void sendsValidationErrorsInRepairWithNewIdempotencyKey() {
    startLull(step.schema(SCHEMA).repairs(1).model(backup.model()));
    submitRun("t");
    primary.lastCall().answer(INVALID_OUTPUT);
    assertThat(getPrompt(primary.lastCall()))
        .hasSize(3)
        .contains("ASSISTANT " + INVALID_OUTPUT)
        .last()
        .asString()
        .contains("$.amount");
    primary.lastCall().answer("still not JSON");

    assertThat(primary.calls().stream().map(call -> call.request().idempotencyKey()).distinct())
        .hasSize(2);
    assertThat(getPrompt(backup.lastCall())).containsExactly("USER help");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        VALID_OUTPUT,
        "Here:\n```json\n" + VALID_OUTPUT + "\n```",
        "<think>{}</think>\n" + VALID_OUTPUT
      })
  void extractsValidJsonInOneCallAndPreservesDigits(String answer) {
    startLull(step.schema(SCHEMA));
    String id = submitRun("t");
    primary.lastCall().answer(answer);

    assertThat(getRun(id).output()).hasToString(VALID_OUTPUT);
  }

  @Test
  void treatsEmptyAnswerAsTransientFailure() {
    startLull(step);
    String id = submitRun("t");
    primary.lastCall().answer("<think>all the tokens went here</think> ");

    assertThat(getOutcomes(getRun(id).attempts())).containsExactly(Outcome.TRANSIENT);
  }

  @Test
  void rejectsUnsatisfiableConfiguration() {
    Step<?, ?> stepWithoutBackupBudget =
        Step.named("draft")
            .model(primary.model().timeout(parseDuration("60s")))
            .model(backup.model());
    Step<?, ?> stepWithInvalidFallback =
        step.schema(SCHEMA).fallback(Fallback.to(Json.parse(INVALID_OUTPUT)));

    assertThatThrownBy(Lull.builder().step(stepWithoutBackupBudget)::check)
        .hasMessageStartingWith("step draft: ")
        .hasMessageContaining("spare");
    assertThatThrownBy(Lull.builder().step(stepWithInvalidFallback)::check)
        .hasMessageContaining("$.amount");
    assertThatThrownBy(Lull.builder().bot(Bot.named("idle"))::check)
        .hasMessage("bot idle: at least one model is required");
  }
}
