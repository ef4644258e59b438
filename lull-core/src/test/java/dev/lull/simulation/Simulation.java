package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.execution.PendingAlert;
import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.view.Health;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * One seed: a fault phase with requests and faults, a recovery phase in which all work must end,
 * and the invariant checks.
 */
final class Simulation {
  /**
   * Exceeds the longest delay in the recovery phase: the 5 minutes for which alerts are aggregated.
   */
  private static final long RECOVERY_TIMEOUT_MS = Duration.ofMinutes(20).toMillis();

  /** Exceeds the timeout of a send whose delivery was erased. */
  private static final long STOP_TIMEOUT_MS = 10_000;

  private static final long POLL_INTERVAL_MS = 500;

  private final SimulationContext context;
  private final Cluster cluster;
  private final MemoryStore store;
  private final Scenario scenario;

  Simulation(long seed, CoverageCounters coverage, boolean isTraced) {
    context = new SimulationContext(seed, coverage, isTraced);
    cluster = new Cluster(context);
    FaultInjector faultInjector = new FaultInjector(context, cluster);
    SimulatedClient client = new SimulatedClient(context, cluster);
    RowCorruption corruption = new RowCorruption(context);
    FakeReceiver receiver = new FakeReceiver(context, cluster, client);
    store = new MemoryStore(context, cluster, faultInjector, corruption);
    scenario =
        new Scenario(
            context,
            new FakeProvider(context, cluster, faultInjector, client),
            receiver,
            new FakeToolServer(context, cluster));
    if (isTraced) {
      scenario.describeSettings().forEach(line -> context.trace.addLine("setup", () -> line));
    }

    cluster.start(scenario, store);
    faultInjector.scheduleFaults();
    if (context.random.isOneIn(6)) {
      context.scheduleAtRandomTime(() -> corruption.corruptRandomRow(store));
    }
    RunWorkload runs = new RunWorkload(context, client, scenario.step.name());
    if (context.hasWorkflow) {
      new WorkflowWorkload(context, client, runs::closeRandomDeadLetter).scheduleRequests();
      new ToolCallReviewer(context, client, Map.of()).pollCalls();
    } else {
      runs.scheduleRequests();
      scheduleConversations(client, receiver);
    }
  }

  private void scheduleConversations(SimulatedClient client, FakeReceiver receiver) {
    Map<String, ConversationWorkload> conversations = new TreeMap<>();
    for (String user : context.random.pickSubset(List.of("ann", "bob"))) {
      conversations.put(
          user,
          new ConversationWorkload(
              context, client, new ConversationRef(scenario.bot.name(), user)));
    }
    conversations.values().forEach(ConversationWorkload::scheduleRequests);
    if (context.hasTools) {
      new ToolCallReviewer(context, client, conversations).pollCalls();
    } else if (context.random.isOneIn(8)) {
      new Autoresponder(context, client, scenario.bot.name()).start(receiver);
    }
  }

  /** Runs the seed, and returns its first invariant violation, if any. */
  Optional<AssertionError> run() {
    try (EngineLogAppender log = new EngineLogAppender(context.trace)) {
      context.eventQueue.advanceClock(SimulationContext.FAULT_PHASE_MS);
      boolean isTerminated = advanceUntil(this::isIdle, RECOVERY_TIMEOUT_MS);
      log.assertNoFailure();
      Invariant.TERMINATION.assertHolds(
          isTerminated,
          "not idle after the recovery phase: timers %s, %d pending alerts, node health %s",
          store.describeTimers(),
          store.getRows(PendingAlert.TABLE).listRows().size(),
          listNodeHealth());
      checkCleanShutdown();
      (context.hasWorkflow ? createWorkflowCheckers() : createCheckers())
          .forEach(InvariantChecker::check);
      if (context.hasTools && !context.hasWorkflow) {
        createToolCheckers().forEach(InvariantChecker::check);
      }
      return Optional.empty();
    } catch (AssertionError violation) {
      return Optional.of(violation);
    } catch (RuntimeException e) {
      return Optional.of(Invariant.NO_INTERNAL_ERROR.createViolation(e.toString(), e));
    }
  }

  String getTrace() {
    return context.trace.toString();
  }

  /**
   * {@code condition} must be true in two consecutive polls, because one poll can miss a task that
   * is between threads.
   */
  private boolean advanceUntil(BooleanSupplier condition, long timeoutMs) {
    int consecutiveCount = 0;
    for (long elapsedMs = 0;
        elapsedMs < timeoutMs && consecutiveCount < 2;
        elapsedMs += POLL_INTERVAL_MS) {
      context.eventQueue.advanceClock(POLL_INTERVAL_MS);
      consecutiveCount = condition.getAsBoolean() ? consecutiveCount + 1 : 0;
    }
    return consecutiveCount == 2;
  }

  /** Leases are stored as timers, so the timer table covers them. */
  private boolean isIdle() {
    return context.hasNoPendingTasks()
        && context.history.toolCalls.stream().noneMatch(ToolCallLog::needsPerson)
        && context.history.workflowRuns.stream().noneMatch(WorkflowLog::needsReview)
        && Stream.of(TimerRecord.TABLE, PendingAlert.TABLE, QuarantineRecord.TABLE)
            .allMatch(table -> store.getRows(table).listRows().isEmpty())
        && cluster.getNodes().stream().allMatch(Node::isIdle);
  }

  private List<Health> listNodeHealth() {
    return cluster.getNodes().stream().map(node -> node.engine.getHealth()).collect(toList());
  }

  private void checkCleanShutdown() {
    Invariant.TERMINATION.assertHolds(
        store.getRows(Outbox.PENDING_TABLE).listRows().isEmpty(),
        "the outbox has a pending delivery after the recovery phase");
    // A node stops at once unless it has a call or a send in flight.
    CompletableFuture<?>[] stops =
        cluster.getNodes().stream()
            .map(node -> node.engine.stop(RECOVERY_TIMEOUT_MS))
            .toArray(CompletableFuture[]::new);
    boolean isStopped = advanceUntil(CompletableFuture.allOf(stops)::isDone, STOP_TIMEOUT_MS);
    Invariant.TERMINATION.assertHolds(
        isStopped, "a node still holds a permit %d ms after stop", STOP_TIMEOUT_MS);
    for (Request request : context.history.requests) {
      Invariant.TERMINATION.assertHolds(
          request.respondedAt != 0 || request.node.isUnavailable,
          "%s received no response",
          request);
    }
  }

  private List<InvariantChecker> createCheckers() {
    return List.of(
        new AvailabilityChecker(context, scenario),
        new RollbackChecker(context, scenario),
        new DurabilityChecker(context, scenario),
        new UniquenessChecker(context, scenario),
        new SendOrderChecker(context, scenario),
        new FreshnessChecker(context, scenario),
        new LivenessChecker(context, scenario),
        new CallLimitChecker(context, scenario),
        new DeadlineChecker(context, scenario),
        new SchemaValidityChecker(context, scenario),
        new RecoveryChecker(context, scenario),
        new FailoverChecker(context, scenario),
        new IsolationChecker(context, scenario),
        new PromptChecker(context, scenario),
        new PinChecker(context, scenario),
        new LoopChecker(context, scenario),
        new AlertChecker(context, scenario));
  }

  private List<InvariantChecker> createWorkflowCheckers() {
    return List.of(
        new AvailabilityChecker(context, scenario),
        new WorkflowGraphChecker(context, scenario),
        new TaskOutputChecker(context, scenario),
        new WorkflowEffectChecker(context, scenario),
        new LedgerChecker(context, scenario),
        new SendOrderChecker(context, scenario));
  }

  private List<InvariantChecker> createToolCheckers() {
    return List.of(
        new StaleWriteChecker(context, scenario),
        new LedgerChecker(context, scenario),
        new RepeatedWriteChecker(context, scenario),
        new HiddenWriteChecker(context, scenario),
        new ApprovalChecker(context, scenario),
        new ToolLoopChecker(context, scenario),
        new TranscriptChecker(context, scenario));
  }
}
