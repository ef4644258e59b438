package dev.lull.internal.runtime;

import dev.lull.LullException;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.PendingAlert;
import dev.lull.internal.execution.PostCommitActions;
import dev.lull.internal.execution.StateMachineRegistry;
import dev.lull.internal.execution.alert.RaiseAlertCommand;
import dev.lull.internal.execution.command.DeleteRowCommand;
import dev.lull.internal.execution.command.QuarantineCommand;
import dev.lull.internal.runtime.batch.BatchExecutor;
import dev.lull.internal.runtime.batch.BatchListener;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.runtime.batch.CommitResult;
import dev.lull.internal.runtime.batch.StallDetector;
import dev.lull.internal.runtime.draft.DraftHub;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.runtime.usage.SpendAlerts;
import dev.lull.internal.runtime.usage.UsageTracker;
import dev.lull.internal.storage.NewerFormatException;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.WriterId;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Health;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's engine. Commands are committed in batches. A commit starts calls and sends, and sets
 * timers; their results and expiries are further commands.
 */
public final class Engine implements BatchListener {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final long IDLE_CHECK_INTERVAL_MS = 10;

  /** How long the results of aborted attempts may take to be committed. */
  private static final long FINAL_COMMIT_TIMEOUT_MS = 3000;

  private final RuntimeEnvironment environment;
  private final Consumer<PostCommitActions> commitListener;
  private final ResourceLimiterRegistry limiters;
  private final StallDetector stallDetector;
  private final CommandProcessor commands;
  private final TimerScheduler scheduler;
  private final TimerPoller poller;
  private final TaskDispatcher dispatcher;
  private final QuarantineMonitor quarantine;
  private final MaintenanceJobs jobs;
  private final SpendAlerts spendAlerts;
  private final CompletableFuture<String> failure = new CompletableFuture<>();
  private volatile Consumer<String> outageListener = reason -> {};
  private volatile EngineConfig config;
  private volatile boolean stopping;

  /**
   * @param nodeId a name that no other node has or had
   * @param commitListener receives the actions of each committed batch, on the event loop
   */
  public Engine(
      String nodeId,
      EngineConfig config,
      StateMachineRegistry stateMachines,
      Store store,
      RuntimeEnvironment environment,
      SplittableRandom random,
      Consumer<PostCommitActions> commitListener) {
    this.config = config;
    this.environment = environment;
    this.commitListener = commitListener;
    UsageTracker usage = new UsageTracker(store, nodeId);
    List<BatchExecutor> executors = new ArrayList<>();
    for (int index = 0; index < store.getWriterCount(); index++) {
      executors.add(
          new BatchExecutor(
              WriterId.of(nodeId, index),
              this::getConfig,
              stateMachines,
              store,
              usage,
              environment::getTimeMs,
              random.split()));
    }
    limiters = new ResourceLimiterRegistry(config, environment);
    stallDetector = new StallDetector(environment);
    commands = new CommandProcessor(executors, environment, limiters, stallDetector, this);
    scheduler = new TimerScheduler(config, environment, commands, limiters, usage);
    spendAlerts = new SpendAlerts(usage, commands);
    poller =
        new TimerPoller(
            this::getConfig, store, environment, scheduler, commands, usage, stallDetector, this);
    dispatcher =
        new TaskDispatcher(config, environment, commands, limiters, scheduler::requestDispatch);
    quarantine = new QuarantineMonitor(store, commands);
    jobs =
        new MaintenanceJobs(
            this::getConfig, stateMachines, store, environment, commands, quarantine);
    scheduler.setRefillListener(poller::pollSoon);
    poller.setPollListener(this::checkSpendAlerts);
  }

  /** Starts working on what is stored. */
  public void start() {
    environment
        .getEventLoop()
        .execute(
            () -> {
              poller.pollSoon();
              jobs.start();
              stallDetector.checkPeriodically();
            });
  }

  /** The configuration that the next batch will use. */
  public EngineConfig getConfig() {
    return config;
  }

  /**
   * Replaces the configuration. Attempts in flight finish with the objects that they started with.
   *
   * @throws LullException if a setting that needs a restart differs, or the node is stopping
   */
  public synchronized void reload(EngineConfig newConfig) {
    if (stopping) {
      throw new LullException(LullException.Kind.UNAVAILABLE, "Lull is stopping");
    }
    Preconditions.checkSetting(
        newConfig.getLeaseMs() == config.getLeaseMs(),
        "lease",
        "a change of lease needs a restart");
    Preconditions.checkSetting(
        newConfig.getRetentionMs() == config.getRetentionMs(),
        "retention",
        "a change of retention needs a restart");
    limiters.configure(newConfig);
    config = newConfig;
    environment
        .getEventLoop()
        .execute(
            () -> {
              scheduler.reconfigure(newConfig);
              poller.pollSoon();
            });
  }

  /** The processor to which callers submit commands. */
  public CommandProcessor getCommands() {
    return commands;
  }

  /** The live text of the attempts of streaming bots and steps. */
  public DraftHub getDrafts() {
    return dispatcher.getDrafts();
  }

  /** Sets the receiver of each outage's reason. It is called on any thread, and must not block. */
  public void setOutageListener(Consumer<String> listener) {
    outageListener = listener;
  }

  @Override
  public void onCommit(CommitResult batch) {
    dispatcher.onCommit(batch);
    scheduler.onCommit(batch);
    batch.getActions().getAlerts().forEach(this::forwardAlert);
    checkSpendAlerts();
    commitListener.accept(batch.getActions());
  }

  private void checkSpendAlerts() {
    spendAlerts.checkThresholds(config, environment.getTimeMs());
  }

  private void forwardAlert(RowId row, PendingAlert alert) {
    commands
        .submitInternal(new RaiseAlertCommand(alert))
        .thenRun(() -> commands.submitInternal(new DeleteRowCommand<>(PendingAlert.TABLE, row)));
  }

  @Override
  public void onKeyFailure(QuarantineCommand command) {
    quarantine.quarantine(command);
  }

  @Override
  public void onOutage(String reason) {
    outageListener.accept(reason);
  }

  /** Nothing can be committed any more, so newer nodes must take over the attempts in flight. */
  @Override
  public void onNewerFormat(NewerFormatException cause) {
    String reason = "Lull has stopped using its database: " + cause.getMessage();
    if (failure.complete(reason)) {
      LOG.error("{}", reason);
      commands.close(reason);
      scheduler.stop();
      jobs.stop();
      dispatcher.abortAll();
    }
  }

  /** Completes, on the event loop, when the engine has stopped itself. */
  public CompletableFuture<String> getFailure() {
    return failure.copy();
  }

  /** Why the database cannot be used, if it cannot. */
  public Optional<String> getOutage() {
    return failure.isDone() ? Optional.of(failure.join()) : commands.getOutage();
  }

  public boolean isStopping() {
    return stopping;
  }

  public Health getHealth() {
    String problem = stopping ? "Lull is stopping" : getOutage().orElse(null);
    return Health.of(
        problem,
        commands.getPendingCount(),
        limiters.getModelHealth(),
        poller.getOrphans(),
        quarantine.listKeys());
  }

  /**
   * The time before which no poll will find stored work, so that a manual clock can skip to it.
   * Blocks.
   */
  public long findIdleEndTime() {
    try {
      return Math.min(poller.findNextDueTime() - TimerScheduler.HORIZON_MS, jobs.findNextDueTime());
    } catch (StoreException e) {
      return 0; // The polls must run, to report the outage.
    }
  }

  /**
   * Starts no more model or tool calls, and lets those in flight finish and their replies be sent.
   * Attempts that are still in flight after {@code timeoutMs} are aborted, so that other nodes can
   * retry them at once.
   */
  public synchronized CompletableFuture<Void> stop(long timeoutMs) {
    stopping = true;
    limiters.close(
        name ->
            name.getKind() == ResourceName.Kind.MODEL || name.getKind() == ResourceName.Kind.TOOL);
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    Runnable close =
        () -> {
          commands.close("Lull has stopped");
          stopped.complete(null);
        };
    Runnable abortTasks =
        () -> {
          limiters.close(name -> true);
          dispatcher.abortAll();
          runWhenIdle(environment.getMonotonicMs() + FINAL_COMMIT_TIMEOUT_MS, false, close);
        };
    environment
        .getEventLoop()
        .execute(
            () -> {
              scheduler.stop();
              jobs.stop();
              runWhenIdle(environment.getMonotonicMs() + timeoutMs, false, abortTasks);
            });
    return stopped;
  }

  /**
   * The engine must be idle twice, since a batch's actions reach the event loop just after it stops
   * being pending.
   */
  private void runWhenIdle(long deadline, boolean wasIdle, Runnable action) {
    boolean isIdle =
        dispatcher.isIdle() && (commands.getPendingCount() == 0 || getOutage().isPresent());
    if ((isIdle && wasIdle) || environment.getMonotonicMs() >= deadline) {
      action.run();
    } else {
      environment.schedule(
          isIdle ? 0 : IDLE_CHECK_INTERVAL_MS, () -> runWhenIdle(deadline, isIdle, action));
    }
  }

  /** The maximum time that {@link #stop} takes beyond its timeout. */
  public static long getStopGraceMs() {
    return FINAL_COMMIT_TIMEOUT_MS + 1000;
  }
}
