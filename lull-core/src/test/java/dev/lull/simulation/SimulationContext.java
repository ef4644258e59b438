package dev.lull.simulation;

/** The state that all components of one simulation share. */
final class SimulationContext {
  /** The duration of the fault phase, in which requests are generated and faults are injected. */
  static final int FAULT_PHASE_MS = 20_000;

  final EventQueue eventQueue = new EventQueue();
  final History history = new History();
  final SeededRandom random;
  final InputGenerator inputs;

  /** Whether the bot and the step have tools. */
  final boolean hasTools;

  /** Whether the load consists of workflow runs, instead of conversations and step runs. */
  final boolean hasWorkflow;

  final Trace trace;
  final CoverageCounters coverage;

  private int pendingTaskCount;

  SimulationContext(long seed, CoverageCounters coverage, boolean isTraced) {
    this.random = new SeededRandom(seed);
    this.inputs = new InputGenerator(random);
    this.hasTools = random.isOneIn(2);
    this.hasWorkflow = random.isOneIn(5);
    this.trace = new Trace(eventQueue, isTraced);
    this.coverage = coverage;
  }

  long getTimeMs() {
    return eventQueue.getTimeMs();
  }

  boolean isFaultPhase() {
    return getTimeMs() < EventQueue.START_TIME_MS + FAULT_PHASE_MS;
  }

  /** Schedules a task outside the nodes. The simulation does not end before it has run. */
  void scheduleTask(long delayMs, Runnable task) {
    pendingTaskCount++;
    eventQueue.scheduleTask(
        delayMs,
        () -> {
          pendingTaskCount--;
          task.run();
        });
  }

  /** Schedules {@code task} at a random time in the fault phase. */
  void scheduleAtRandomTime(Runnable task) {
    scheduleTask(random.nextInt(0, FAULT_PHASE_MS - 1), task);
  }

  boolean hasNoPendingTasks() {
    return pendingTaskCount == 0;
  }
}
