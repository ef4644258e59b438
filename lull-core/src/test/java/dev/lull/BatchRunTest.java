package dev.lull;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.Outgoing;
import dev.lull.testing.HeldCall;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Priority, cancellation, erasure and notification filters of runs. */
class BatchRunTest extends AbstractStepTest {

  private String submitLow(String subject) {
    String runId = submitRun(createRequest(subject).priority(Run.Priority.LOW));
    advanceClock("1ms");
    return runId;
  }

  @Test
  void leavesPermitsOfModelToNormalRuns() {
    startLull(Step.named("draft").model(primary.model().concurrency(4)));
    IntStream.range(0, 10).forEach(index -> submitLow("low" + index));
    assertThat(primary.calls()).hasSize(3);

    String firstId = submitRun("first");
    String secondId = submitRun("second");
    assertThat(primary.lastCall().request().id()).isEqualTo(firstId);
    primary.calls().get(0).answer("ok");
    assertThat(primary.lastCall().request().id()).isEqualTo(secondId);
  }

  @Test
  void waitsOutOutageAtLowPriority() {
    AtomicBoolean isUp = new AtomicBoolean();
    Model model =
        Model.blocking(
            "flaky",
            request -> {
              if (!isUp.get()) {
                throw new ModelException(Outcome.TRANSIENT, "down");
              }
              return Answer.of("ok");
            });
    startLull(
        Step.named("draft")
            .model(model)
            .holdFor(parseDuration("1m"))
            .fallback(Fallback.to("canned")));
    List<String> runIds =
        IntStream.range(0, 20).mapToObj(index -> submitLow("low" + index)).collect(toList());
    advanceClock("10m");
    isUp.set(true);
    advanceClock("2m");

    assertThat(runIds).extracting(id -> getRun(id).source()).containsOnly("flaky");
  }

  @Test
  void cancelsRunsOfOnePriority() {
    startLull(
        step.notify(
            Notification.to(destination.getDestination(), Notification.Topic.RUN_CANCELLED)));
    String lowId = submitLow("low");
    String normalId = submitRun("normal");

    assertThat(getCompleted(lull.runs().cancelAll(Query.all().step("draft"), Run.Priority.LOW)))
        .isOne();

    assertThat(getCompleted(lull.runs().cancel(lowId)).status()).isEqualTo(Run.Status.CANCELLED);
    assertThat(primary.calls()).extracting(HeldCall::isCancelled).containsExactly(true, false);
    assertThat(destination.getDeliveredSends())
        .extracting(Outgoing::type)
        .containsExactly("run.cancelled");
    primary.lastCall().answer("ok");
    assertFailsWith(LullException.Kind.CONFLICT, lull.runs().cancel(normalId));
    assertFailsWith(LullException.Kind.INVALID, lull.runs().cancelAll(Query.all(), null));
  }

  @Test
  void notifiesOnlyIfConditionIsTrueAndRunAllowsIt() {
    Notification notification =
        Notification.to(destination.getDestination(), Notification.Topic.RUN_SUCCEEDED);
    startLull(step.notify(notification.when("output == 'urgent'").text("{{subject}}")));
    submitRun("calm");
    primary.lastCall().answer("calm");
    submitRun(createRequest("silent").notifies(false));
    primary.lastCall().answer("urgent");
    submitRun("urgent");
    primary.lastCall().answer("urgent");

    assertThat(destination.getDeliveredTexts()).containsExactly("urgent");
    assertThatThrownBy(() -> notification.when("outptu.urgent"))
        .hasMessageContaining("did you mean");
  }

  @Test
  void erasesEveryVersionWithItsDeadLetters() {
    startLull(step);
    String firstId = submitRun("s");
    primary.lastCall().answer("ok");
    submitRun(createRequest("s").version(2));
    primary.lastCall().fail(Outcome.ACCOUNT);

    getCompleted(lull.runs().erase(firstId));

    assertThat(getCompleted(lull.runs().list(Query.all())).items()).isEmpty();
    assertThat(listDeadLetters()).isEmpty();
    assertFailsWith(LullException.Kind.NOT_FOUND, lull.runs().erase(firstId));
    assertThat(getRun(submitRun("s")).status()).isEqualTo(Run.Status.RUNNING);
  }
}
