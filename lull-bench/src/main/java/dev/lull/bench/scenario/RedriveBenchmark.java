package dev.lull.bench.scenario;

import dev.lull.DeadLetters;
import dev.lull.Json;
import dev.lull.Query;
import dev.lull.Runs;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ResultVerifier;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.fixture.StubModelServer;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.workload.TriageFixture;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Measures listing and redriving dead letters that a failing model caused. */
final class RedriveBenchmark {
  private static final String PATH = "/v1/dead-letters";

  private final ServerFixture server;
  private final StubModelServer model;
  private final LatencyTable table;
  private final DeadLetters deadLetters;

  RedriveBenchmark(ServerFixture server, StubModelServer model, LatencyTable table) {
    this.server = server;
    this.model = model;
    this.table = table;
    this.deadLetters = server.getLull().deadLetters();
  }

  /** A redrive closes its dead letters, so each API is measured once. */
  void measureRedrives(int deadLetterCount) {
    String javaPrefix = createDeadLetters(deadLetterCount);
    table.measureCalls(
        "dead letters: first page",
        deadLetterCount,
        () -> deadLetters.list(Query.all()),
        () -> server.getClient().get(PATH));
    double javaMs =
        measureRedriveMs(javaPrefix, deadLetterCount, () -> deadLetters.redriveAll(Query.all()));
    String httpPrefix = createDeadLetters(deadLetterCount);
    double httpMs =
        measureRedriveMs(
            httpPrefix,
            deadLetterCount,
            () -> server.getClient().post(PATH + "/redrive", Json.object()));
    table.printRow("dead letters: redrive all, until all succeed", deadLetterCount, javaMs, httpMs);
  }

  /** Returns the subject prefix of the failed runs. */
  private String createDeadLetters(int deadLetterCount) {
    String prefix = UUID.randomUUID() + "-";
    Runs runs = server.getLull().runs();
    model.setFailing(true);
    LoadGenerator.runCalls(
        deadLetterCount,
        prefix,
        id ->
            runs.submit(
                FlowFixtures.createRunRequest(TriageFixture.STEP_NAME, id), Duration.ofMinutes(1)));
    model.setFailing(false);
    Verify.checkCount(
        "dead letters", deadLetterCount, ResultVerifier.streamAllItems(deadLetters::list).count());
    return prefix;
  }

  private double measureRedriveMs(
      String prefix, int deadLetterCount, Supplier<CompletableFuture<?>> call) {
    Stopwatch stopwatch = new Stopwatch();
    call.get().join();
    ResultVerifier.awaitRuns(server.getLull(), TriageFixture.STEP_NAME);
    double elapsedMs = stopwatch.getElapsedMs();
    long succeededCount =
        ResultVerifier.streamAllItems(server.getLull().runs()::list)
            .takeWhile(run -> run.subject().startsWith(prefix))
            .filter(run -> run.status() == Run.Status.SUCCEEDED)
            .count();
    Verify.checkCount("redriven runs that succeeded", deadLetterCount, succeededCount);
    return elapsedMs;
  }
}
