package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.Tool;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.ReplyWaiter;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolHandler;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/**
 * Compares a plain turn with one that calls a read tool and then a write tool, in three model
 * calls. The model and the tools complete immediately, and there is no debounce window.
 */
final class ToolTurnBenchmark {
  private static final JsonNode ARGUMENTS = Json.object().put("order", "48213");
  private static final List<String> TOOL_SEQUENCE = List.of("get_order", "refund");

  private final ReplyWaiter replies = new ReplyWaiter();
  private final LongAdder toolCallCount = new LongAdder();
  private final List<Bot> bots;
  private final Lull lull;

  private ToolTurnBenchmark(BenchmarkDatabase database) {
    Model model =
        Model.async("chat", request -> CompletableFuture.completedFuture(generateAnswer(request)));
    Bot plain = createBot("plain", model);
    Bot withTools =
        createBot("tools", model)
            .tool(createTool(TOOL_SEQUENCE.get(0), Tool.Effect.READ))
            .tool(createTool(TOOL_SEQUENCE.get(1), Tool.Effect.WRITE));
    bots = List.of(plain, withTools);
    lull = database.createLullBuilder().bot(plain).bot(withTools).start();
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    ToolTurnBenchmark benchmark = new ToolTurnBenchmark(database);
    try (benchmark.lull) {
      benchmark.measureTurns(durations.divideDurations(4));
    }
  }

  private void measureTurns(RunDurations durations) {
    Duration round = durations.getRoundDuration();
    durations.warmUp(bots, bot -> measureTurnsPerSecond(bot, round));
    Map<Bot, Samples> rates = new LinkedHashMap<>();
    for (int roundIndex = 0; roundIndex < durations.getRoundCount(); roundIndex++) {
      for (Bot bot : bots) {
        rates.computeIfAbsent(bot, absent -> new Samples()).add(measureTurnsPerSecond(bot, round));
      }
    }
    rates.forEach(
        (bot, samples) -> {
          String description = bot.tools().isEmpty() ? "a plain turn" : "a read and a write";
          ReportPrinter.printLine("  %s: %,.0f turns per second", description, samples.getMedian());
          LatencySampler.printLatency(description + ", alone", sampleLatenciesMs(bot, round));
        });
  }

  private double measureTurnsPerSecond(Bot bot, Duration round) {
    toolCallCount.reset();
    Stopwatch stopwatch = new Stopwatch();
    int turnCount =
        new LoadGenerator(id -> replies.startTurn(lull, bot, id), UUID.randomUUID() + "-")
            .runClosedLoop(round);
    double rate = turnCount / stopwatch.getElapsedSeconds();
    Verify.checkCount("tool calls", (long) turnCount * bot.tools().size(), toolCallCount.sum());
    return rate;
  }

  private Samples sampleLatenciesMs(Bot bot, Duration round) {
    return LatencySampler.collectSamples(
        Stopwatch.createDeadlineCheck(round),
        LatencySampler.createMeasurement(
            () -> replies.startTurn(lull, bot, UUID.randomUUID().toString()).getCompletion()));
  }

  private Bot createBot(String name, Model model) {
    return Bot.named(name)
        .system(ChatEngine.SYSTEM_PROMPT)
        .window(Duration.ZERO)
        .model(model)
        .channel(replies.createChannel());
  }

  private Tool createTool(String name, Tool.Effect effect) {
    ToolHandler handler =
        request -> {
          toolCallCount.increment();
          return CompletableFuture.completedFuture(Json.object().put("status", "ok"));
        };
    return Tool.async(name, handler).effect(effect);
  }

  private static Answer generateAnswer(ModelRequest request) {
    // Each round adds the model's request and the tool's result.
    int roundIndex = request.toolMessages().size() / 2;
    return request.tools().isEmpty() || roundIndex == TOOL_SEQUENCE.size()
        ? Answer.of(ChatEngine.generateAnswer(request.messages()))
        : Answer.callTool(TOOL_SEQUENCE.get(roundIndex), ARGUMENTS);
  }
}
