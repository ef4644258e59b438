package dev.lull;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.view.ModelHealth;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that shares a model: circuit breaking, throttling and fair scheduling. */
class ModelSharingTest extends AbstractStepTest {
  private final List<ModelRequest> requests = new ArrayList<>();
  private Function<ModelRequest, ModelException> findError = request -> null;
  private final Model model = Model.async("shared", this::respond);

  private CompletionStage<Answer> respond(ModelRequest request) {
    requests.add(request);
    ModelException error = findError.apply(request);
    return error == null ? completedFuture(Answer.of("ok")) : failedFuture(error);
  }

  private void startWithSharedModel(
      Model sharedModel, UnaryOperator<Step<JsonNode, JsonNode>> configureStep) {
    Bot bot =
        Bot.named("support")
            .model(sharedModel)
            .fallback(Fallback.to("canned"))
            .channel(destination.getDestination());
    startLull(
        Lull.builder()
            .bot(bot)
            .step(configureStep.apply(Step.named("draft").model(sharedModel)))
            .step(Step.named("other").model(sharedModel).fallback(Fallback.to("canned"))));
  }

  private static Step<JsonNode, JsonNode> addFallback(Step<JsonNode, JsonNode> step) {
    return step.fallback(Fallback.to("canned"));
  }

  private List<String> submitRuns(int runCount, String input) {
    return IntStream.range(0, runCount)
        .mapToObj(
            index -> submitRun(RunRequest.of("draft", input + index, TextNode.valueOf(input))))
        .collect(toList());
  }

  private void failPoisonInputs() {
    findError =
        request ->
            request.messages().toString().contains("poison")
                ? new ModelException(Outcome.TRANSIENT, "500")
                : null;
  }

  private static ModelException newThrottledError() {
    return new ModelException(Outcome.TRANSIENT, "429")
        .reason(ModelException.Reason.THROTTLED)
        .retryAfter(Duration.ofSeconds(1));
  }

  private void postToChat(String text) {
    getCompleted(lull.conversation("support", "c").post(Message.of(text)));
  }

  private ModelHealth getModelHealth() {
    return lull.health().models().get(0);
  }

  @Test
  void servesOtherFlowWhileFailingInputsHoldBreakerOpen() {
    startWithSharedModel(model, step -> step);
    failPoisonInputs();
    submitRuns(20, "poison");
    assertThat(getModelHealth().breakerOpen()).isTrue();
    postToChat("hello");
    advanceClock("2s");

    assertThat(destination.getDeliveredTexts()).containsExactly("ok");
  }

  @Test
  void givesProbeToNewestWorkOfSameStep() {
    startWithSharedModel(model, step -> step);
    failPoisonInputs();
    submitRuns(100, "poison"); // More than the quick probes reach.

    advanceClock("11s");
    String healthyRunId = submitRun("healthy");
    advanceClock("10s");

    assertThat(getRun(healthyRunId).source()).isEqualTo("shared");
  }

  @Test
  void keepsBreakerClosedForOneFailingConversation() {
    startWithSharedModel(model, step -> step);
    failPoisonInputs();
    for (int index = 0; index < 10; index++) {
      postToChat("poison " + index);
      advanceClock("5s");
    }

    assertThat(getModelHealth().breakerOpen()).isFalse();
    assertThat(getModelHealth().consecutiveFailures()).isEqualTo(20);
    assertThat(getModelHealth().lastError()).isEqualTo("TRANSIENT");
  }

  @Test
  void servesChatAndDeadlinesBeforeBacklog() {
    startWithSharedModel(model.rate(2, parseDuration("1s")), step -> step);
    submitRuns(2000, "backlog");
    postToChat("hello");
    List<String> urgentRunIds = new ArrayList<>();
    for (String stepName : List.of("draft", "other", "other", "other")) {
      urgentRunIds.add(
          submitRun(
              RunRequest.of(stepName, "urgent" + urgentRunIds.size(), TextNode.valueOf("x"))
                  .workflowBudget(parseDuration("6s"))));
    }
    advanceClock("3500ms");

    assertThat(urgentRunIds).extracting(id -> getRun(id).source()).containsOnly("shared");
    assertThat(destination.getDeliveredTexts()).containsExactly("ok");
  }

  @Test
  void sharesRateEquallyBetweenBacklogs() {
    startWithSharedModel(model.rate(10, parseDuration("1s")), step -> step);
    submitRuns(200, "first");
    IntStream.range(0, 200)
        .forEach(
            index -> submitRun(RunRequest.of("other", "t" + index, TextNode.valueOf("second"))));
    advanceClock("10s");

    assertThat(requests)
        .filteredOn(request -> request.input().asText().equals("second"))
        .hasSizeBetween(49, 51);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 256})
  void keepsBacklogQueuedWhileThrottled(int concurrency) {
    startWithSharedModel(model.concurrency(concurrency), ModelSharingTest::addFallback);
    findError = request -> newThrottledError();
    List<String> ids = submitRuns(100, "help");
    advanceClock("5m");
    assertThat(getModelHealth().throttled()).isTrue();
    assertThat(getModelHealth().breakerOpen()).isFalse();
    assertThat(requests.size()).as("one probe for each Retry-After").isBetween(300, 310);
    findError = request -> null;
    advanceClock("2s");

    assertThat(ids).extracting(id -> getRun(id).source()).containsOnly("shared");
  }

  @Test
  void answersWholeBacklogWhenProviderAcceptsOnlyItsRate() {
    startWithSharedModel(model.rate(100, parseDuration("1s")), ModelSharingTest::addFallback);
    Map<Long, Integer> callsBySecond = new HashMap<>();
    findError =
        request ->
            callsBySecond.merge(clock.now().getEpochSecond(), 1, Integer::sum) <= 10
                ? null
                : newThrottledError();
    List<String> ids = submitRuns(500, "help");
    advanceClock("2m");

    assertThat(ids).extracting(id -> getRun(id).source()).containsOnly("shared");
  }

  @Test
  void passesThrottledWorkToNextModel() {
    startWithSharedModel(model, step -> step.retries(0).model(backup.model()));
    findError = request -> newThrottledError();
    submitRuns(8, "help");

    assertThat(requests).hasSize(5);
    assertThat(backup.calls()).hasSize(8);
  }

  @Test
  void holdsQueuedRunsInOutageUntilHoldForOrDeadline() {
    startWithSharedModel(
        model.rate(1, parseDuration("1s")),
        step -> addFallback(step).retries(0).holdFor(parseDuration("10m")));
    findError = request -> new ModelException(Outcome.TRANSIENT, "503");
    submitRuns(5, "opens the breaker");
    advanceClock("1ms");
    List<String> queuedRunIds = submitRuns(20, "help");
    advanceClock("3500ms");
    submitRun(createRequest("also opens it").workflowBudget(parseDuration("2m")));
    String withDeadline = submitRun(createRequest("deadline").workflowBudget(parseDuration("4m")));
    advanceClock("5m");
    assertThat(queuedRunIds).extracting(id -> getRun(id).status()).containsOnly(Run.Status.QUEUED);
    assertThat(getRun(withDeadline).source()).isEqualTo("fallback");
    assertThat(getRun(withDeadline).updatedAt())
        .isEqualTo(getRun(withDeadline).createdAt().plus(parseDuration("2m")));
    advanceClock("6m");

    assertThat(queuedRunIds).extracting(id -> getRun(id).source()).containsOnly("fallback");
  }

  @Test
  void servesHealthyRunAmongFailingOnesWithin25Seconds() {
    startWithSharedModel(model, step -> step);
    failPoisonInputs();
    submitRuns(6, "poison before");
    advanceClock("1ms");
    String healthyRunId = submitRun("healthy");
    advanceClock("1ms");
    submitRuns(14, "poison after");
    advanceClock("25s");

    assertThat(getRun(healthyRunId).source()).isEqualTo("shared");
  }

  @Test
  void answersHealthyConversationBesideFailingOnes() {
    startWithSharedModel(model, step -> step);
    failPoisonInputs();
    for (int round = 0; round < 8; round++) {
      for (String conversationId : List.of("first", "second", "third")) {
        getCompleted(
            lull.conversation("support", conversationId).post(Message.of("poison " + round)));
      }
      advanceClock("4s");
      postToChat("hello " + round);
      advanceClock("2s");
    }

    assertThat(destination.getDeliveredSends())
        .filteredOn(sent -> sent.reply().conversation().equals("c"))
        .extracting(Outgoing::text)
        .hasSize(8)
        .containsOnly("ok");
  }

  @Test
  void returnsToThrottledModelWhenBackupFails() {
    Model failingBackup =
        Model.async("backup", request -> failedFuture(new ModelException(Outcome.ACCOUNT, "401")));
    startWithSharedModel(model.concurrency(1), step -> addFallback(step).model(failingBackup));
    findError = request -> requests.size() <= 5 ? newThrottledError() : null;
    List<String> ids = submitRuns(100, "help");
    advanceClock("1m");

    assertThat(ids).extracting(id -> getRun(id).source()).containsOnly("shared");
  }
}
