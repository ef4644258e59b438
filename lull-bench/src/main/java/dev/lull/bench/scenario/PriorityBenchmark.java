package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ReplyWaiter;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.bench.workload.TriageFixture;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Measures a chat's wait for a reply while a low-priority backlog uses the same model. */
final class PriorityBenchmark {
  private static final int RUN_COUNT = 100_000;
  private static final int TURNS_PER_SECOND = 50;
  private static final Duration WINDOW = Duration.ofSeconds(1);
  private static final Duration MODEL_LATENCY = Duration.ofMillis(800);

  private final ReplyWaiter replies = new ReplyWaiter();
  private final AtomicInteger backlogCallCount = new AtomicInteger();
  private final Bot bot;
  private final Lull lull;

  private PriorityBenchmark(BenchmarkDatabase database) {
    Model model = Model.async("shared", this::callModel);
    bot =
        Bot.named(ChatEngine.BOT_NAME).window(WINDOW).model(model).channel(replies.createChannel());
    Step<JsonNode, JsonNode> step = FlowFixtures.createTriageStep(TriageFixture.STEP_NAME, model);
    lull = database.createLullBuilder().bot(bot).step(step).start();
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    PriorityBenchmark benchmark = new PriorityBenchmark(database);
    try (benchmark.lull) {
      benchmark.measureWaits(durations.scaleSize(RUN_COUNT), durations.getRoundDuration());
    }
  }

  private void measureWaits(int runCount, Duration round) {
    ReportPrinter.printLine(
        "  %d turns per second, window %d ms, model latency %d ms",
        TURNS_PER_SECOND, WINDOW.toMillis(), MODEL_LATENCY.toMillis());
    sampleWaitsMs("warm-up-", round.dividedBy(4));
    LatencySampler.printLatency("message to reply, no backlog", sampleWaitsMs("idle-", round));

    LoadGenerator.runCalls(runCount, "t-", this::submitBacklogRun);
    int callCountBefore = backlogCallCount.get();
    Stopwatch stopwatch = new Stopwatch();
    LatencySampler.printLatency(
        ReportPrinter.format("message to reply, %,d low-priority runs", runCount),
        sampleWaitsMs("busy-", round));
    int callCount = backlogCallCount.get();
    ReportPrinter.printLine(
        "  the backlog advanced by %,.0f runs per second",
        (callCount - callCountBefore) / stopwatch.getElapsedSeconds());
    Verify.checkState(
        callCountBefore < callCount && callCount < runCount,
        "the backlog must advance and last, but its calls went from %s to %s of %s",
        callCountBefore,
        callCount,
        runCount);
  }

  private CompletableFuture<?> submitBacklogRun(String id) {
    RunRequest request = FlowFixtures.createRunRequest(TriageFixture.STEP_NAME, id);
    return lull.runs().submit(request.priority(Run.Priority.LOW), Duration.ZERO);
  }

  private Samples sampleWaitsMs(String idPrefix, Duration duration) {
    Samples waitsMs = new Samples();
    new LoadGenerator(id -> startTimedTurn(id, waitsMs), idPrefix)
        .runAtFixedRate(TURNS_PER_SECOND, duration);
    return waitsMs;
  }

  private PendingOperation startTimedTurn(String id, Samples waitsMs) {
    Stopwatch stopwatch = new Stopwatch();
    return PendingOperation.ofSynchronous(
        replies
            .startTurn(lull, bot, id)
            .getCompletion()
            .thenRun(() -> waitsMs.add(stopwatch.getElapsedMs())));
  }

  private CompletionStage<Answer> callModel(ModelRequest request) {
    Answer answer;
    if (request.bot() == null) {
      backlogCallCount.incrementAndGet();
      answer = FlowFixtures.generateAnswer(request);
    } else {
      answer = Answer.of(ChatEngine.generateAnswer(request.messages()));
    }
    return new CompletableFuture<Answer>()
        .completeOnTimeout(answer, MODEL_LATENCY.toMillis(), TimeUnit.MILLISECONDS);
  }
}
