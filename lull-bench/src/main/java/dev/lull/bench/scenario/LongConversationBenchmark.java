package dev.lull.bench.scenario;

import dev.lull.Bot;
import dev.lull.Conversation;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ResultVerifier;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.view.Reply;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Compares turn latency after 10,000 messages with latency after one full history of 40. */
final class LongConversationBenchmark {
  private static final int LONG_MESSAGE_COUNT = 10_000;
  private static final int SHORT_MESSAGE_COUNT = 40;

  /** Turns add messages, so a short conversation is replaced after this many turns. */
  private static final int TURNS_PER_SHORT_CONVERSATION = 10;

  private final Lull lull;
  private volatile CompletableFuture<Reply> reply = new CompletableFuture<>();
  private volatile int promptMessageCount;

  private LongConversationBenchmark(BenchmarkDatabase database) {
    Bot bot =
        FlowFixtures.createBot(
            request -> promptMessageCount = request.messages().size(),
            sent -> reply.complete(sent));
    lull =
        database
            .createLullBuilder()
            .bot(bot.window(Duration.ZERO).history(SHORT_MESSAGE_COUNT))
            .start();
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    LongConversationBenchmark benchmark = new LongConversationBenchmark(database);
    try (benchmark.lull) {
      benchmark.compareTurnLatency(durations);
    }
  }

  private void compareTurnLatency(RunDurations durations) {
    Conversation warmUpConversation = createConversation(SHORT_MESSAGE_COUNT);
    LatencySampler.warmUp(durations, () -> measureTurnMs(warmUpConversation));
    int messageCount = durations.scaleSize(LONG_MESSAGE_COUNT);
    Conversation longConversation = createConversation(messageCount);
    Samples longLatenciesMs = new Samples();
    Samples shortLatenciesMs = new Samples();
    BooleanSupplier isRoundActive = Stopwatch.createDeadlineCheck(durations.getRoundDuration());
    while (isRoundActive.getAsBoolean()) {
      Conversation shortConversation = createConversation(SHORT_MESSAGE_COUNT);
      for (int i = 0; i < TURNS_PER_SHORT_CONVERSATION; i++) {
        shortLatenciesMs.add(measureTurnMs(shortConversation));
        longLatenciesMs.add(measureTurnMs(longConversation));
      }
    }
    LatencySampler.printLatency(
        "a turn after " + SHORT_MESSAGE_COUNT + " messages", shortLatenciesMs);
    LatencySampler.printLatency(
        ReportPrinter.format("a turn after %,d messages", messageCount), longLatenciesMs);
  }

  private Conversation createConversation(int messageCount) {
    Conversation conversation =
        lull.conversation(ChatEngine.BOT_NAME, UUID.randomUUID().toString());
    for (int postedCount = 0; postedCount < messageCount; postedCount += SHORT_MESSAGE_COUNT) {
      LoadGenerator.runCalls(
          SHORT_MESSAGE_COUNT,
          "m" + postedCount + "-",
          id -> conversation.post(Message.of(id, "Hello " + id)));
      ResultVerifier.awaitAnswer(conversation);
    }
    return conversation;
  }

  /** Returns the time from posting a message until its reply is delivered. */
  private double measureTurnMs(Conversation conversation) {
    reply = new CompletableFuture<>();
    // Identical texts would trigger autoresponder detection.
    Message message = Message.of("Hello " + System.nanoTime());
    double elapsedMs =
        Stopwatch.measureMs(() -> conversation.post(message).thenCompose(stored -> reply).join());
    ResultVerifier.awaitAnswer(conversation);
    Verify.checkState(
        reply.join().covers().equals(List.of(message.id())),
        "the reply does not cover exactly message %s",
        message.id());
    // The prompt holds the history, the system prompt and the new message.
    Verify.checkCount("messages in the prompt", SHORT_MESSAGE_COUNT + 2, promptMessageCount);
    return elapsedMs;
  }
}
