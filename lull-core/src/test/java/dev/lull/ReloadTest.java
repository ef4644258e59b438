package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.testing.HeldTool;
import dev.lull.view.ModelHealth;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Replacing the configuration of a running node. */
class ReloadTest extends AbstractStepTest {

  @Test
  void finishesCallInFlightAndUsesNewModelAfterwards() {
    startLull(step);
    String runId = submitRun("before");
    lull.reload(Lull.builder().step(Step.named("draft").model(backup.model())));
    submitRun("after");
    primary.lastCall().answer("old");

    assertThat(getRun(runId).output().asText()).isEqualTo("old");
    assertThat(backup.calls()).hasSize(1);
    assertThat(lull.health().models()).extracting(ModelHealth::name).containsExactly("spare");
  }

  @Test
  void doesNotCallRestoredModelThatFailedPermanentlyWhileRemoved() {
    Step<?, ?> original = Step.named("draft").model(primary.model());
    startLull(original);
    String runId = submitRun("s");
    lull.reload(Lull.builder().step(Step.named("draft").model(backup.model())));
    primary.lastCall().fail(Outcome.ACCOUNT);
    lull.reload(Lull.builder().step(original));
    backup.lastCall().fail(Outcome.ACCOUNT);

    assertThat(primary.calls()).hasSize(1);
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.DEAD);
  }

  @Test
  void doesNotFailOverAfterRefusalOfRemovedModel() {
    startLull(Step.named("draft").model(primary.model()));
    String runId = submitRun("s");
    lull.reload(Lull.builder().step(Step.named("draft").model(backup.model())));
    primary.lastCall().fail(Outcome.REFUSED);

    assertThat(backup.calls()).isEmpty();
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.DEAD);
  }

  @Test
  void appliesNewLimitsToBacklogAndCountsCallsInFlight() {
    startLull(Step.named("draft").model(primary.model().rate(1, parseDuration("1h"))));
    IntStream.range(0, 5).forEach(index -> submitRun("s" + index));
    lull.reload(Lull.builder().step(Step.named("draft").model(primary.model().concurrency(3))));
    advanceClock("1s");

    assertThat(primary.calls()).hasSize(3);
  }

  @Test
  void changesNothingIfConfigurationIsRejected() {
    startLull(step);
    assertThatThrownBy(() -> lull.reload(Lull.builder().step(Step.named("draft"))))
        .hasMessageContaining("at least one model");
    assertThatThrownBy(() -> lull.reload(Lull.builder().lease(parseDuration("5s"))))
        .hasMessageContaining("lease needs a restart");

    assertThat(getRun(submitRun("s")).status()).isEqualTo(Run.Status.RUNNING);
  }

  @Test
  void keepsWorkOfRemovedFlowsUntilTheyReturn() {
    HeldTool refund = HeldTool.named("refund");
    LullBuilder full =
        Lull.builder()
            .step(step.tool(refund.tool()))
            .bot(Bot.named("support").model(backup.model()).channel(destination.getDestination()));
    startLull(full);
    Conversation conversation = lull.conversation("support", "c");
    getCompleted(conversation.post(Message.of("a", "hello")));
    advanceClock("2s");
    submitRun("s");
    primary.lastCall().callTool("refund", "{}");

    lull.reload(Lull.builder());
    refund.lastCall().succeed("receipt");
    backup.lastCall().answer("lost");
    assertFailsWith(LullException.Kind.NOT_FOUND, conversation.post(Message.of("b", "anyone?")));
    lull.reload(full);
    advanceClock("15s");
    backup.lastCall().answer("Hello.");

    assertThat(getPrompt(primary.lastCall())).endsWith("TOOL receipt");
    assertThat(destination.getDeliveredTexts()).containsExactly("Hello.");
    assertThat(lull.health().quarantined()).isEmpty();
  }
}
