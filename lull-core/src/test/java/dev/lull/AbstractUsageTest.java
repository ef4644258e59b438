package dev.lull;

import static dev.lull.SpendLimit.Period.DAY;
import static dev.lull.SpendLimit.Period.HOUR;
import static dev.lull.SpendLimit.Period.MONTH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.UsageQuery.Dimension;
import dev.lull.spi.Answer;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.Usage;
import dev.lull.view.UsageGroup;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The usage ledger and the spend limits, on one kind of database. */
abstract class AbstractUsageTest extends AbstractStepTest {
  /** At the prices of {@link #pricedModel}, this costs 2. */
  static final Usage USAGE = Usage.of(1000, 500);

  final Model pricedModel = primary.model().price(new BigDecimal("1000"), new BigDecimal("2000"));
  final Step<JsonNode, JsonNode> pricedStep = Step.named("draft").model(pricedModel);
  final Bot pricedBot =
      Bot.named("support")
          .model(pricedModel)
          .window(parseDuration("1s"))
          .channel(destination.getDestination());

  /** Returns a builder for a node on this test's database. */
  abstract LullBuilder createBuilder();

  static SpendLimit createLimit(String amount, SpendLimit.Period period) {
    return SpendLimit.of(new BigDecimal(amount), period);
  }

  void answerLastCall() {
    primary.lastCall().answer(Answer.of("ok").withUsage(USAGE));
  }

  void completeRuns(String... subjects) {
    for (String subject : subjects) {
      String id = submitRun(subject);
      answerLastCall();
      assertThat(getRun(id).status()).isEqualTo(Run.Status.SUCCEEDED);
    }
  }

  List<UsageGroup> readUsage(UsageQuery query) {
    return getCompleted(lull.usage(query));
  }

  UsageGroup readTotal() {
    return readUsage(UsageQuery.all().groupBy()).get(0);
  }

  private void postMessage(String text) {
    getCompleted(lull.conversation("support", "c").post(Message.of(text)));
    advanceClock("1s");
  }

  private void restartLull(LullBuilder builder) {
    clock.close();
    startLull(builder);
  }

  @Test
  void groupsUsageAndSelectsOverlappingHours() {
    Workflow workflow = Workflow.named("intake").task(Task.step("first", pricedStep));
    startLull(createBuilder().bot(pricedBot).workflow(workflow));
    completeRuns("a", "b");
    advanceClock("14h");
    postMessage("hi");
    answerLastCall();
    lull.run(workflow, "s", 1, "input");
    answerLastCall();

    assertThat(readUsage(UsageQuery.all()))
        .extracting(
            group ->
                group.day() + " " + group.flowKind() + " " + group.flow() + " " + group.model(),
            UsageGroup::calls,
            UsageGroup::inputTokens,
            UsageGroup::outputTokens,
            UsageGroup::cost)
        .containsExactly(
            tuple("2022-07-01 step draft main", 2L, 2000L, 1000L, new BigDecimal("4")),
            tuple("2022-07-02 bot support main", 1L, 1000L, 500L, new BigDecimal("2")),
            tuple("2022-07-02 workflow intake main", 1L, 1000L, 500L, new BigDecimal("2")));
    assertThat(readUsage(UsageQuery.all().groupBy(Dimension.STEP)))
        .extracting(UsageGroup::step, UsageGroup::calls)
        .containsExactly(tuple(null, 1L), tuple("draft", 3L));
    FlowScope scope = FlowScope.of(List.of("support", "draft"), List.of(), List.of("intake"));
    assertThat(readUsage(UsageQuery.all().scope(scope).groupBy()))
        .extracting(UsageGroup::calls)
        .containsExactly(2L);
    assertThat(readUsage(UsageQuery.all().scope(FlowScope.of(List.of(), List.of(), List.of()))))
        .isEmpty();
    UsageQuery range =
        UsageQuery.all()
            .from(TestLull.START.plusSeconds(1800))
            .to(Instant.parse("2022-07-02T00:00:00Z"));
    assertThat(readUsage(range.groupBy(Dimension.HOUR)))
        .extracting(UsageGroup::hour, UsageGroup::calls)
        .containsExactly(tuple(TestLull.START, 2L));
    assertFailsWith(LullException.Kind.INVALID, lull.usage(range.to(TestLull.START)));
  }

  @Test
  void sumsCostExactlyWithCachedInputPrice() {
    Model model =
        primary
            .model()
            .price(new BigDecimal("0.15"), new BigDecimal("0.6"))
            .cachedInputPrice(new BigDecimal("0.01875"));
    startLull(createBuilder().step(Step.named("draft").model(model)));
    Usage usage = Usage.of(107, 3).withCachedInputTokens(101);
    for (int index = 0; index < 7; index++) {
      String id = submitRun("s" + index);
      primary.lastCall().answer(Answer.of("ok").withUsage(usage));
      assertThat(getRun(id).attempts().get(0).usage()).isEqualTo(usage);
    }

    assertThat(readTotal().cost()).isEqualTo("0.00003215625");
    assertThat(readTotal().cachedInputTokens()).isEqualTo(707);
    assertThat(readTotal().estimatedCost()).isZero();
  }

  @Test
  void countsTokensOfModelWithoutPriceAsUnpriced() {
    startLull(createBuilder().step(step));
    completeRuns("a");

    assertThat(readTotal().unpricedTokens()).isEqualTo(1500);
    assertThat(readTotal().cost()).isZero();
  }

  @Test
  void estimatesCancelledCallFromPromptSizeAndThenFromReportedUsage() {
    startLull(createBuilder().bot(pricedBot.system("x".repeat(4000))));
    postMessage("cancelled by the next message");
    postMessage("answered");
    answerLastCall();
    long sizeEstimate = readTotal().estimatedTokens();
    assertThat(sizeEstimate).isBetween(1000L, 1200L);

    postMessage("cancelled by the erasure");
    getCompleted(lull.eraseConversation("support", "c"));

    assertThat(readTotal())
        .extracting(
            UsageGroup::calls,
            UsageGroup::estimatedCalls,
            UsageGroup::estimatedTokens,
            UsageGroup::cost)
        .containsExactly(3L, 2L, sizeEstimate + 1500, new BigDecimal("2"));
    assertThat(readTotal().estimatedCost())
        .isEqualByComparingTo(BigDecimal.valueOf(sizeEstimate + 2000, 3));
  }

  @Test
  void replacesEstimateOfTimedOutCallWithLateUsage() {
    startLull(
        createBuilder()
            .step(Step.named("draft").model(pricedModel.timeout(parseDuration("5s"))).retries(0)));
    submitRun("a");
    advanceClock("6s");
    assertThat(readTotal().estimatedCalls()).isEqualTo(1);

    answerLastCall();

    assertThat(readTotal())
        .extracting(
            UsageGroup::calls,
            UsageGroup::cost,
            UsageGroup::estimatedCalls,
            UsageGroup::estimatedCost)
        .containsExactly(1L, new BigDecimal("2"), 0L, BigDecimal.ZERO);
  }

  @Test
  void removesEstimateOfRejectedCall() {
    startLull(createBuilder().step(pricedStep));
    submitRun("a");
    primary.lastCall().fail(Outcome.PERMANENT);

    assertThat(readTotal())
        .extracting(UsageGroup::calls, UsageGroup::estimatedCalls, UsageGroup::estimatedCost)
        .containsExactly(1L, 0L, BigDecimal.ZERO);
  }

  @Test
  void keepsUsageBeyondRetentionAndEstimateOfInterruptedCall() {
    startLull(createBuilder().step(pricedStep.retries(0)).stopLimit(Duration.ZERO));
    String id = submitRun("a");
    answerLastCall();
    submitRun("interrupted");
    restartLull(createBuilder().retention(parseDuration("10s")));
    advanceClock("30s");

    assertFailsWith(LullException.Kind.NOT_FOUND, lull.runs().get(id, Duration.ZERO));
    assertThat(readTotal())
        .extracting(UsageGroup::calls, UsageGroup::cost, UsageGroup::estimatedCost)
        .containsExactly(2L, new BigDecimal("2"), new BigDecimal("2"));
  }

  @Test
  void keepsRunQueuedAcrossRestartUntilPeriodEnds() {
    Step<?, ?> limited =
        pricedStep.spendLimit(createLimit("3", DAY)).retries(0).fallback(Fallback.to("rule"));
    startLull(createBuilder().step(limited));
    completeRuns("a", "b");
    restartLull(createBuilder().step(limited));

    String id = submitRun("over");
    advanceClock("839m");
    assertThat(getRun(id).status()).isEqualTo(Run.Status.QUEUED);
    assertThat(primary.calls()).hasSize(2);

    advanceClock("61s");
    answerLastCall();
    assertThat(getRun(id).source()).isEqualTo("main");
  }

  @Test
  void countsEarlierHoursOfStoppedNodeTowardsMonthlyLimit() {
    startLull(createBuilder().step(pricedStep));
    completeRuns("a");
    restartLull(createBuilder().step(pricedStep));
    advanceClock("3d");

    lull.reload(Lull.builder().step(pricedStep).spendLimit(createLimit("2", MONTH)));

    assertThat(getRun(submitRun("over")).status()).isEqualTo(Run.Status.QUEUED);
  }

  @Test
  void countsCallsInFlightAndContinuesWhenEstimateIsRemoved() {
    startLull(createBuilder().step(pricedStep).spendLimit(createLimit("5", HOUR)));
    completeRuns("first");
    List.of("a", "b", "c", "d").forEach(this::submitRun);
    assertThat(primary.calls()).hasSize(3);

    primary.lastCall().fail(Outcome.PERMANENT);
    advanceClock("2s");

    assertThat(primary.calls()).hasSize(4);
  }

  @Test
  void startsBacklogOnlyUpToRaisedLimit() {
    startLull(createBuilder().step(pricedStep.spendLimit(createLimit("2", MONTH))));
    completeRuns("first");
    IntStream.range(0, 20).forEach(index -> submitRun("s" + index));

    lull.reload(Lull.builder().step(pricedStep.spendLimit(createLimit("8", MONTH))));
    advanceClock("2s");

    assertThat(primary.calls()).hasSize(4);
  }

  @Test
  void appliesStepLimitToTasksAndWorkflowLimitOnlyToItsRuns() {
    Step<JsonNode, JsonNode> limited = pricedStep.spendLimit(createLimit("6", DAY));
    Workflow small =
        Workflow.named("small").task(Task.step("first", limited)).spendLimit(createLimit("2", DAY));
    Workflow large = Workflow.named("large").task(Task.step("first", limited));
    startLull(createBuilder().workflow(small).workflow(large));
    lull.run(small, "a", 1, "input");
    answerLastCall();
    lull.run(small, "over its own limit", 1, "input");
    assertThat(primary.calls()).hasSize(1);

    completeRuns("b", "c");
    lull.run(large, "over the step's limit", 1, "input");
    advanceClock("1m");
    assertThat(primary.calls()).hasSize(3);

    lull.reload(
        Lull.builder().workflow(Workflow.named("large").task(Task.step("first", pricedStep))));
    advanceClock("1s");
    assertThat(primary.calls()).hasSize(4);
  }

  @Test
  void answersTurnByRuleOrHoldsItAtLimit() {
    startLull(
        createBuilder()
            .bot(
                pricedBot
                    .spendLimit(createLimit("2", DAY))
                    .fallback(Fallback.to("We open at 9.").when("open"))));
    postMessage("hi");
    answerLastCall();

    postMessage("are you open?");
    postMessage("where is my order?");
    advanceClock("13h");
    assertThat(destination.getDeliveredTexts()).containsExactly("ok", "We open at 9.");
    assertThat(primary.calls()).hasSize(1);

    advanceClock("1h");
    answerLastCall();
    assertThat(destination.getDeliveredTexts()).containsExactly("ok", "We open at 9.", "ok");
  }

  @Test
  void alertsOncePerThresholdAndPeriodAcrossRestart() {
    Step<?, ?> limited = pricedStep.spendLimit(createLimit("5", HOUR));
    startLull(createBuilder().step(limited).alert(destination.getDestination()));
    completeRuns("a");
    assertThat(destination.getDeliveredTexts()).isEmpty();
    completeRuns("b", "c");
    restartLull(createBuilder().step(limited).alert(destination.getDestination()));
    advanceClock("1h");
    completeRuns("d", "e");

    assertThat(destination.getDeliveredTexts())
        .containsExactly(
            "80% of the spend_limit of 5/h on step draft is spent: the period ends at 2022-07-01T11:00:00Z",
            "100% of the spend_limit of 5/h on step draft is spent: no model call starts until 2022-07-01T11:00:00Z, unless the limit is raised",
            "80% of the spend_limit of 5/h on step draft is spent: the period ends at 2022-07-01T12:00:00Z");
  }
}
