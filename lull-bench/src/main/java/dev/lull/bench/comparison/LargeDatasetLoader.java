package dev.lull.bench.comparison;

import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.database.RowCloner;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.LullChat;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.bench.workload.TurnWorkload;

/** Loads 1,000,000 messages and 100,000 waiting conversations into a database. */
public final class LargeDatasetLoader {
  private static final int MESSAGE_COUNT = 1_000_000;
  private static final int WAITING_CONVERSATION_COUNT = 100_000;

  private LargeDatasetLoader() {}

  public static void loadDataset(BenchmarkDatabase database, RunDurations durations) {
    Stopwatch stopwatch = new Stopwatch();
    try (TurnWorkload workload = LullChat.createWorkload(database)) {
      workload.startOperation("past").getCompletion().join();
      workload.drain();
    }
    // Use the measured bot, so that these timers are in the same queue as the measured ones.
    try (Lull lull = database.createLullBuilder().bot(FlowFixtures.createWaitingBot()).start()) {
      lull.conversation(ChatEngine.BOT_NAME, "pending")
          .post(Message.of("pending-m0", "Hello"))
          .join();
    }
    int waitingCount = durations.scaleSize(WAITING_CONVERSATION_COUNT);
    int answeredCount =
        (durations.scaleSize(MESSAGE_COUNT) - waitingCount) / (TurnWorkload.BURST_TEXTS.size() + 1);
    RowCloner cloner = new RowCloner(database);
    cloner.cloneAnsweredConversation("past", answeredCount);
    cloner.cloneWaitingConversation("pending", waitingCount);
    database.runMaintenance();
    ReportPrinter.printLine(
        "  stored %,d messages and %,d waiting conversations in %.0f s",
        durations.scaleSize(MESSAGE_COUNT), waitingCount, stopwatch.getElapsedSeconds());
  }
}
