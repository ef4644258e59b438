package dev.lull;

import static dev.lull.LullException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.Answer;
import dev.lull.spi.Outgoing;
import dev.lull.testing.HeldCall;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import dev.lull.view.Submission;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RunTest extends AbstractStepTest {
  private final Notification allRunNotifications =
      Notification.to(
          destination.getDestination(),
          Arrays.stream(Notification.Topic.values())
              .filter(topic -> topic.appliesTo(Step.named("any")))
              .toArray(Notification.Topic[]::new));

  @Test
  void sharesCallAndResultBetweenSubmissionsOfSameKey() {
    startLull(step);
    CompletableFuture<Submission> cancelledSubmission =
        lull.runs().submit(createRequest("t"), parseDuration("30s"));
    cancelledSubmission.cancel(false);
    CompletableFuture<Submission> repeatedSubmission =
        lull.runs().submit(createRequest("t"), parseDuration("30s"));
    assertThat(repeatedSubmission).isNotDone();
    primary.lastCall().answer("ok");

    assertThat(getCompleted(repeatedSubmission).replayed()).isTrue();
    assertThat(getCompleted(repeatedSubmission).run().output().asText()).isEqualTo("ok");
    assertThat(getRun(submitRun("t"))).isEqualTo(getCompleted(repeatedSubmission).run());
    assertThat(primary.calls()).hasSize(1);
  }

  @Test
  void returnsCurrentRunWhenWaitTimesOut() {
    startLull(step);
    CompletableFuture<Submission> submission =
        lull.runs().submit(createRequest("t"), parseDuration("1s"));
    advanceClock("1s");

    assertThat(getCompleted(submission).run().status()).isEqualTo(Run.Status.RUNNING);
  }

  @Test
  void rejectsDifferentInputButIgnoresKeyOrderAndWhitespace() {
    startLull(step);
    String id = submitRun(RunRequest.of("draft", "t", Json.parse("{\"a\":1,\"b\":[2.50]}")));

    assertThat(submitRun(RunRequest.of("draft", "t", Json.parse("{ \"b\": [2.50], \"a\": 1 }"))))
        .isEqualTo(id);
    assertFailsWith(
        INVALID,
        lull.runs().submit(RunRequest.of("draft", "t", Json.parse("{\"a\":2}")), Duration.ZERO));
  }

  @Test
  void createsDistinctRunsForNamesWithSameConcatenation() {
    startLull(
        Lull.builder()
            .step(Step.named("a").model(primary.model()))
            .step(Step.named("a.b").model(primary.model())));
    JsonNode input = TextNode.valueOf("x");

    assertThat(submitRun(RunRequest.of("a", ".b:c", input)))
        .isNotEqualTo(submitRun(RunRequest.of("a.b", ":c", input)));
  }

  @Test
  void rejectsInputWithoutPromptVariableBeforeCall() {
    startLull(step.prompt("Ticket: {{title}}"));
    RunRequest incompleteRequest = RunRequest.of("draft", "t", Json.parse("{\"body\":\"x\"}"));
    assertThat(assertFailsWith(INVALID, lull.runs().submit(incompleteRequest, Duration.ZERO)))
        .hasMessageContaining("title");
    assertThat(primary.calls()).isEmpty();

    submitRun(RunRequest.of("draft", "t", Json.parse("{\"title\":\"<b> & {{body}}\"}")));
    assertThat(getPrompt(primary.lastCall())).containsExactly("USER Ticket: <b> & {{body}}");
  }

  @Test
  void supersedesLowerVersionsInEitherSubmissionOrder() {
    startLull(step.notify(allRunNotifications));
    String oldRunId = submitRun(createRequest("t").version(2));
    HeldCall oldCall = primary.lastCall();
    submitRun(createRequest("t").version(3));
    assertThat(oldCall.isCancelled()).isTrue();
    oldCall.answer("old");
    primary.lastCall().answer("new");
    String olderRunId = submitRun("t");

    assertThat(List.of(getRun(oldRunId), getRun(olderRunId)))
        .allMatch(run -> run.status() == Run.Status.SUPERSEDED && run.output() == null);
    assertThat(primary.calls()).hasSize(2);
    assertThat(destination.getDeliveredTexts())
        .containsExactly(
            "run.superseded: t:draft:v2",
            "run.succeeded: t:draft:v3",
            "run.superseded: t:draft:v1");
  }

  @Test
  void closesDeadLetterButKeepsResultOnHigherVersion() {
    startLull(step);
    String succeededRunId = submitRun("t");
    primary.lastCall().answer("ok");
    String deadRunId = submitRun(createRequest("t").version(2));
    primary.lastCall().fail(Outcome.PERMANENT);
    submitRun(createRequest("t").version(3));

    assertThat(getRun(succeededRunId).status()).isEqualTo(Run.Status.SUCCEEDED);
    assertThat(getRun(deadRunId).status()).isEqualTo(Run.Status.SUPERSEDED);
    assertThat(listDeadLetters()).isEmpty();
  }

  @Test
  void recordsOnlyCostAndEventOfIgnoredLateResponse() {
    Model pricedModel =
        primary
            .model()
            .timeout(parseDuration("20s"))
            .price(new BigDecimal("0.15"), new BigDecimal("0.60"));
    startLull(
        Step.named("draft")
            .model(pricedModel)
            .review(Step.Review.ALWAYS)
            .notify(allRunNotifications));
    String id = submitRun("t");
    HeldCall lateCall = primary.lastCall();
    advanceClock("22s");
    primary.lastCall().answer("the draft");
    advanceClock("1m");
    lateCall.answer(Answer.of("the late one").withUsage(Usage.of(1000, 100)));

    Run run = getRun(id);
    assertThat(run.draft().asText()).isEqualTo("the draft");
    assertThat(run.events())
        .extracting(RunEvent::type)
        .containsExactly(RunEvent.Type.LATE_RESPONSE_IGNORED);
    assertThat(getOutcomes(run.attempts())).containsExactly(Outcome.TIMEOUT, Outcome.OK);
    assertThat(run.attempts().get(0).cost()).isEqualByComparingTo("0.00021");
    assertThat(destination.getDeliveredSends()).hasSize(1);
  }

  @Test
  void deliversNotificationsInOrderWithStableIds() {
    startLull(step.review(Step.Review.ALWAYS).notify(allRunNotifications));
    destination.failNextSendsAsNotDelivered(1);
    String id = submitRun("t");
    primary.lastCall().answer("ok");
    getCompleted(lull.runs().approve(id, null, "Ann"));
    advanceClock("2s");

    assertThat(destination.getAttemptedSends())
        .extracting(Outgoing::type)
        .containsExactly("run.awaiting_review", "run.awaiting_review", "run.succeeded");
    assertThat(destination.getAttemptedSends().stream().map(Outgoing::id).distinct()).hasSize(2);
    assertThat(destination.getDeliveredSends().get(0).data().get("output").isNull()).isTrue();
  }

  @Test
  void resetsBudgetAndAttemptsOnRedrive() {
    startLull(step.budget(parseDuration("3s")).retries(0));
    String id = submitRun("t");
    HeldCall firstCall = primary.lastCall();
    advanceClock("1m");
    DeadLetter deadLetter = getOnlyDeadLetter();
    assertThat(deadLetter.input().asText()).isEqualTo("help");
    assertThat(getRun(id).retryable()).isTrue();

    assertThat(getCompleted(lull.deadLetters().redriveAll(Query.all().step("draft")))).isEqualTo(1);
    firstCall.answer("from before the redrive");
    advanceClock("2s");
    primary.lastCall().answer("ok");

    assertThat(getRun(id).output().asText()).isEqualTo("ok");
    assertThat(primary.lastCall().request().idempotencyKey())
        .isNotEqualTo(firstCall.request().idempotencyKey());
    assertFailsWith(LullException.Kind.CONFLICT, lull.deadLetters().discard(deadLetter.id()));
  }

  @Test
  void appliesRequestSchemaToModelsAndFallbacks() {
    startLull(step.fallback(Fallback.to("canned text")));
    String id = submitRun(createRequest("t").schema(Json.parse(SCHEMA)));
    primary.lastCall().answer(INVALID_OUTPUT);

    assertThat(getRun(id).status()).isEqualTo(Run.Status.DEAD);
  }

  @Test
  void acceptsEnumValueWithOrWithoutQuotes() {
    startLull(step.schema("{\"enum\":[\"URGENT\",\"NORMAL\"]}"));
    for (String answer : List.of("URGENT\n", "\"URGENT\"")) {
      String id = submitRun(answer);
      primary.lastCall().answer(answer);
      assertThat(getRun(id).output()).isEqualTo(TextNode.valueOf("URGENT"));
    }
  }
}
