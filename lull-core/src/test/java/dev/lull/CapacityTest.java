package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.ModelException;
import dev.lull.spi.SendException;
import dev.lull.testing.HeldCall;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CapacityTest extends AbstractStepTest {

  private void openBreaker() {
    for (int i = 0; i < 5; i++) {
      submitRun("early " + i);
      primary.lastCall().fail(Outcome.TRANSIENT);
    }
  }

  @Test
  void holdsBacklogDuringOutageWithoutCountingFailedProbes() {
    startLull(step.retries(0));
    openBreaker();
    List<String> heldRunIds = List.of(submitRun("a"), submitRun("b"));
    for (int probeCount = 1; probeCount <= 12; probeCount++) {
      assertThat(heldRunIds).allMatch(id -> getRun(id).status() == Run.Status.QUEUED);
      advanceClock("10s");
      assertThat(primary.calls()).hasSize(5 + probeCount);
      primary.lastCall().fail(Outcome.TRANSIENT);
    }
    assertThat(lull.health().models().get(0).breakerOpen()).isTrue();

    advanceClock("10s");
    primary.lastCall().answer("back");
    primary.lastCall().answer("back");
    assertThat(heldRunIds).allMatch(id -> getRun(id).status() == Run.Status.SUCCEEDED);
  }

  @Test
  void failsHeldRunAfterHoldFor() {
    startLull(step.retries(0).holdFor(parseDuration("400ms")));
    openBreaker();
    String id = submitRun("t");
    advanceClock("400ms");
    assertThat(getRun(id).reason()).contains("breaker");
    assertThat(getRun(id).retryable()).isTrue();
  }

  @Test
  void skipsModelWithOpenBreaker() {
    startLull(step.retries(0).model(backup.model()));
    openBreaker();
    String id = submitRun("t");

    assertThat(getRun(id).attempts()).extracting(Attempt::model).containsExactly("spare");
  }

  @Test
  void usesNextModelWhenProbeTimesOut() {
    startLull(
        Step.named("draft")
            .model(primary.model().timeout(parseDuration("20s")))
            .model(backup.model())
            .retries(0));
    openBreaker();
    advanceClock("10s");
    String id = submitRun("t");
    advanceClock("20s");

    assertThat(getRun(id).attempts()).extracting(Attempt::model).containsExactly("main", "spare");
  }

  @Test
  void enforcesHoldForWhenEveryProbeTimesOut() {
    startLull(step.retries(0).model(backup.model()).holdFor(parseDuration("2m")));
    openBreaker();
    backup.calls().forEach(call -> call.fail(Outcome.TRANSIENT));
    String id = submitRun("t");
    advanceClock("3m");

    assertThat(getRun(id).status()).isEqualTo(Run.Status.DEAD);
  }

  @Test
  void usesMatchingFallbackImmediatelyWhenBreakerIsOpen() {
    startLull(step.retries(0).fallback(Fallback.to("canned")));
    openBreaker();

    assertThat(getRun(submitRun("t")).source()).isEqualTo("fallback");
  }

  @Test
  void servesBacklogInOrderAndExcludesQueueTimeFromBudget() {
    startLull(
        Step.named("draft")
            .model(primary.model().concurrency(1))
            .budget(parseDuration("5s"))
            .retries(0));
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      ids.add(submitRun("t" + i));
      advanceClock("1ms");
    }
    for (String id : ids) {
      advanceClock("4s");
      assertThat(primary.lastCall().request().id()).isEqualTo(id);
      primary.lastCall().answer("ok");
    }
    assertThat(ids).allMatch(id -> getRun(id).status() == Run.Status.SUCCEEDED);
  }

  @Test
  void drainsLargeBacklogWithoutDelayingOtherModels() {
    startLull(Lull.builder().step(step.retries(0)).step(Step.named("other").model(backup.model())));
    for (int i = 0; i < 5000; i++) {
      submitRun("t" + i);
    }
    submitRun(RunRequest.of("other", "t", TextNode.valueOf("x")));
    assertThat(backup.calls()).hasSize(1);

    for (int answeredCount = 0, round = 0; round < 25; round++) {
      List<HeldCall> calls = primary.calls();
      calls.subList(answeredCount, calls.size()).forEach(call -> call.answer("ok"));
      answeredCount = calls.size();
      advanceClock("20ms");
    }
    assertThat(primary.calls()).hasSize(5000);
    assertThat(getCompleted(lull.runs().list(Query.all().status(Run.Status.QUEUED))).items())
        .isEmpty();
  }

  @Test
  void limitsCallsToConfiguredRate() {
    startLull(Step.named("draft").model(primary.model().rate(60, parseDuration("1m"))));
    for (int i = 0; i < 20; i++) {
      submitRun("t" + i);
    }
    advanceClock("9500ms");

    assertThat(primary.calls()).hasSize(10);
  }

  @Test
  void aggregatesRepeatedAlertsIntoOneSummary() {
    startLull(
        Lull.builder()
            .step(step.fallback(Fallback.to("canned")))
            .alert(destination.getDestination()));
    for (int i = 0; i < 4; i++) {
      submitRun("t" + i);
      primary
          .lastCall()
          .fail(new ModelException(Outcome.ACCOUNT, "no credit for help").code("HTTP 402"));
    }
    advanceClock("11m");

    assertThat(destination.getDeliveredTexts())
        .containsExactly(
            "ACCOUNT error from model main: HTTP 402, in " + submitRun("t0"),
            "ACCOUNT error from model main: HTTP 402, in "
                + submitRun("t3")
                + " (and 2 more like it)");
  }

  @Test
  void raisesNoAlertForUndeliverableAlert() {
    startLull(Lull.builder().step(step).alert(destination.getDestination()));
    destination.failNextSend(SendException.rejected("no such channel"));
    submitRun("t");
    primary.lastCall().fail(Outcome.REFUSED);
    advanceClock("11m");

    assertThat(destination.getAttemptedSends())
        .singleElement()
        .satisfies(alert -> assertThat(alert.text()).startsWith("Dead letter in step draft"));
    assertThat(listDeadLetters()).hasSize(2);
  }
}
