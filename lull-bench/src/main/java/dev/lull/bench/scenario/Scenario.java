package dev.lull.bench.scenario;

import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.database.DatabaseFactory;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import java.util.function.BiConsumer;

/** The rows that measure only Lull, each in a child JVM. */
public enum Scenario {
  IN_FLIGHT(InFlightBenchmark::runScenario),
  STREAMING(StreamingBenchmark::runScenario),
  BACKLOG(BacklogBenchmark::runScenario),
  LONG_CONVERSATION(LongConversationBenchmark::runScenario),
  LONE_REQUEST(SingleRequestBenchmark::runScenario),
  IDLE(IdleBenchmark::runScenario),
  INTERFACES(ApiLatencyBenchmark::runScenario),
  ERASURE(ErasureBenchmark::runScenario),
  MIGRATION(MigrationBenchmark::runScenario),
  LIMITS(LimitsBenchmark::runScenario),
  RELOAD(ReloadBenchmark::runScenario),
  WORKFLOWS(WorkflowBenchmark::runScenario),
  PRIORITY(PriorityBenchmark::runScenario),
  TOOL_TURNS(ToolTurnBenchmark::runScenario);

  private final BiConsumer<BenchmarkDatabase, RunDurations> measurement;

  Scenario(BiConsumer<BenchmarkDatabase, RunDurations> measurement) {
    this.measurement = measurement;
  }

  /** Runs the scenario in this JVM, on PostgreSQL and then on SQLite. */
  public void run(RunDurations durations) {
    new DatabaseFactory()
        .forEachDatabase(
            database -> {
              ReportPrinter.printLine("%s on %s", ReportPrinter.getRowName(this), database);
              measurement.accept(database, durations);
            });
  }
}
