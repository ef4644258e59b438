package dev.lull.server.faults;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs three node processes under load and faults. {@code docs/fault-run.md} describes it. */
class FaultRunTest extends AbstractFaultTest {
  private static final int MESSAGE_COUNT = Integer.getInteger("lull.messages", 1000);
  private static final int RUN_COUNT = Integer.getInteger("lull.runs", 200);
  private static final int FAULT_COUNT = Integer.getInteger("lull.faults", 5);
  private static final long SEED = Long.getLong("lull.seed", 1);
  private static final List<StubServers.CallKind> CALL_KINDS =
      List.of(StubServers.CallKind.values());
  private static final Path LOG_FILE = Path.of("target", "fault-run.log");

  /** Each round injects one fault and starts an equal fraction of the load within this duration. */
  private static final Duration ROUND_DURATION = Duration.ofSeconds(3);

  private final List<Cluster.Fault> faults = createShuffledFaults();

  @Test
  void preservesInvariantsUnderKillsFreezesAndDatabaseCrashes() throws IOException {
    Instant startedAt = Instant.now();
    environment.stubServers.enableFaults(new Random(SEED));
    Cluster cluster = new Cluster(environment);
    WriteLedger ledger = environment.history.writeLedger;
    LoadGenerator load =
        environment.closeAfterTest(new LoadGenerator(cluster, ledger, new Random(SEED)));
    ToolOperator operator =
        environment.closeAfterTest(new ToolOperator(cluster, ledger, new Random(SEED)));
    try {
      runRounds(cluster, load);
      environment.awaitCompletion();
      operator.awaitSettledCalls();
      // A call that settled last still has to be reported.
      environment.awaitCompletion();
      // Allow time for duplicate deliveries to arrive.
      AsyncSupport.sleep(Cluster.LEASE_DURATION.multipliedBy(2));
    } finally {
      Files.writeString(LOG_FILE, cluster.getLogs());
    }

    InvariantChecker checker = new InvariantChecker(environment.history);
    printReport(checker, load, operator, Duration.between(startedAt, Instant.now()));
    assertThat(checker.getViolations()).isEmpty();
    assertThat(environment.history.getMessageCount()).isEqualTo(MESSAGE_COUNT);
    assertThat(environment.history.resultsByRun.size()).isGreaterThanOrEqualTo(RUN_COUNT);
    assertThat(ledger.getAppliedCount()).isPositive();
    assertThat(environment.history.workflowLedger.getRunCount()).isPositive();
    assertThat(cluster.getLogs().lines()).noneMatch(line -> line.contains("A command on"));
  }

  private void runRounds(Cluster cluster, LoadGenerator load) {
    int conversationCount = MESSAGE_COUNT / LoadGenerator.MESSAGES_PER_CONVERSATION;
    Deque<List<Future<?>>> pendingRounds = new ArrayDeque<>();
    for (int round = 1; round <= FAULT_COUNT; round++) {
      Instant roundEnd = Instant.now().plus(ROUND_DURATION);
      StubServers.InterceptedCall interceptedCall =
          environment.stubServers.interceptNextCall(CALL_KINDS.get(round % CALL_KINDS.size()));
      pendingRounds.add(
          load.scheduleUpTo(
              conversationCount * round / FAULT_COUNT,
              RUN_COUNT * round / FAULT_COUNT,
              ROUND_DURATION));

      Cluster.Fault fault = faults.get(round - 1);
      String nodeName = AsyncSupport.awaitResult(interceptedCall.nodeName);
      cluster.injectFault(fault, nodeName);
      interceptedCall.released.complete(null);
      cluster.recoverFromFault(fault, nodeName);

      AsyncSupport.sleep(Duration.between(Instant.now(), roundEnd));
      // Limit how far fault injection runs ahead of the load.
      if (pendingRounds.size() > 4) {
        pendingRounds.remove().forEach(AsyncSupport::awaitResult);
      }
    }
    pendingRounds.forEach(tasks -> tasks.forEach(AsyncSupport::awaitResult));
  }

  /** Returns an equal number of faults of each kind, in seeded random order. */
  private static List<Cluster.Fault> createShuffledFaults() {
    Cluster.Fault[] kinds = Cluster.Fault.values();
    List<Cluster.Fault> faults =
        IntStream.range(0, FAULT_COUNT)
            .mapToObj(index -> kinds[index % kinds.length])
            .collect(toList());
    Collections.shuffle(faults, new Random(SEED));
    return faults;
  }

  private void printReport(
      InvariantChecker checker, LoadGenerator load, ToolOperator operator, Duration elapsed) {
    RecordedHistory history = environment.history;
    System.out.println("Fault run with seed " + SEED);
    printCount("seconds", elapsed.toSeconds());
    for (Cluster.Fault kind : Cluster.Fault.values()) {
      printCount("faults: " + kind, Collections.frequency(faults, kind));
    }
    printCount("messages acknowledged", history.getMessageCount());
    printCount("replies", history.getReplyCount());
    printCount("runs acknowledged", history.runIds.size());
    printCount("workflow runs", history.workflowLedger.getRunCount());
    printCount(
        "workflow runs continued under another definition",
        history.workflowLedger.getCrossRevisionRunCount());
    printCount("model calls without tools", history.getCallCount());
    printCount("max calls for one turn", Collections.max(history.callCountsByTurn.values()));
    printCount("max calls for one run", Collections.max(history.callCountsByRun.values()));
    printCount("requests retried", load.getRetryCount());
    printCount("webhooks resent", history.getResendCount());
    printCount("writes requested", history.writeLedger.getRequestCount());
    printCount("writes requested when stale", history.writeLedger.getStaleRequestCount());
    printCount("writes applied", history.writeLedger.getAppliedCount());
    printCount("writes refused after resolution", history.writeLedger.getLateRequestCount());
    for (ToolOperator.Event event : ToolOperator.Event.values()) {
      printCount("tool calls: " + event, operator.getCallCount(event));
    }
    printCount("dead letters redriven", operator.getRedriveCount());
    for (InvariantChecker.Violation violation : InvariantChecker.Violation.values()) {
      printCount(
          "violations: " + violation,
          checker.getViolations().getOrDefault(violation, List.of()).size());
    }
  }

  private static void printCount(String label, long count) {
    String text = label.toLowerCase(Locale.ROOT).replace('_', ' ');
    System.out.printf(Locale.ROOT, "%,9d  %s%n", count, text);
  }
}
