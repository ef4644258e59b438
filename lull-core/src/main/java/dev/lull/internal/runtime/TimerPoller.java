package dev.lull.internal.runtime;

import static java.util.stream.Collectors.toList;

import dev.lull.SpendLimit;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.command.QuarantineCommand;
import dev.lull.internal.runtime.batch.BatchListener;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.runtime.batch.StallDetector;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.runtime.usage.UsageTracker;
import dev.lull.internal.storage.NewerFormatException;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.storage.UndecodableRowException;
import dev.lull.internal.util.Exceptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the earliest timers of each queue, to find those of other nodes, of a crashed process or of
 * a backlog. Confined to the event loop.
 */
final class TimerPoller {
  static final long INTERVAL_MS = 500;

  private static final Logger LOG = LoggerFactory.getLogger(TimerPoller.class);
  private static final long MIN_DELAY_MS = 10;

  private final Supplier<EngineConfig> currentConfig;
  private final Store store;
  private final StallDetector.Watch watch;
  private final RuntimeEnvironment environment;
  private final TimerScheduler scheduler;
  private final CommandProcessor commands;
  private final BatchListener listener;
  private final UsageTracker usage;

  /** Queues of an unknown format whose keys were quarantined. Used by one poll at a time. */
  private final Set<String> invalidQueues = new HashSet<>();

  private volatile Set<ResourceName> orphans = Set.of();
  private RuntimeEnvironment.ScheduledTask nextPoll = RuntimeEnvironment.ScheduledTask.NONE;

  private Runnable pollListener = () -> {};
  private boolean pollRequested;
  private int consecutiveFailures;

  TimerPoller(
      Supplier<EngineConfig> currentConfig,
      Store store,
      RuntimeEnvironment environment,
      TimerScheduler scheduler,
      CommandProcessor commands,
      UsageTracker usage,
      StallDetector stallDetector,
      BatchListener listener) {
    this.currentConfig = currentConfig;
    this.store = store;
    this.environment = environment;
    // On an idle node, only a poll that hangs reveals an unresponsive database.
    this.watch = stallDetector.createWatch(commands::declareOutage);
    this.scheduler = scheduler;
    this.commands = commands;
    this.usage = usage;
    this.listener = listener;
  }

  /** Sets a task that runs after each successful poll. */
  void setPollListener(Runnable task) {
    pollListener = task;
  }

  /** The names that stored timers refer to and that this node has not configured. */
  List<String> getOrphans() {
    return orphans.stream().map(ResourceName::toString).sorted().collect(toList());
  }

  /** Polls after the minimum delay, and then at intervals. */
  void pollSoon() {
    if (!pollRequested && !watch.isRunning()) {
      pollRequested = true;
      nextPoll.cancel();
      nextPoll = environment.schedule(MIN_DELAY_MS, this::poll);
    }
  }

  private void poll() {
    pollRequested = false;
    watch.start();
    CompletableFuture.supplyAsync(this::fetchDueTimers, environment.getDatabaseExecutor())
        .whenCompleteAsync(this::onPolled, environment.getEventLoop());
  }

  private Map<String, List<TimerRecord>> fetchDueTimers() {
    EngineConfig config = currentConfig.get();
    long now = environment.getTimeMs();
    usage.refresh(config, now, INTERVAL_MS / 2);
    List<String> timeQueues = new ArrayList<>();
    List<String> resourceQueues = new ArrayList<>();
    Set<ResourceName> missing = new HashSet<>();
    List<String> names = store.listTimerQueues();
    invalidQueues.retainAll(new HashSet<>(names));
    for (String name : names) {
      TimerQueueName queue = TimerQueueName.tryParse(name).orElse(null);
      if (queue == null) {
        quarantineKeys(name);
      } else if (!usage.isBlocked(queue, config, now)) {
        List<String> configuredQueues = queue.getResource() == null ? timeQueues : resourceQueues;
        queue
            .findUnconfiguredResource(config)
            .ifPresentOrElse(missing::add, () -> configuredQueues.add(name));
      }
    }
    reportOrphans(missing);
    Map<String, List<TimerRecord>> timersByQueue = new LinkedHashMap<>();
    List<Row> rows =
        new ArrayList<>(
            readDueTimers(timeQueues, environment.getTimeMs() + TimerScheduler.HORIZON_MS));
    rows.addAll(readDueTimers(resourceQueues, TimerScheduler.RESOURCE_HORIZON));
    for (Row row : rows) {
      TimerRecord timer = TimerRecord.TABLE.decode(row);
      timersByQueue.computeIfAbsent(timer.getQueue(), queue -> new ArrayList<>()).add(timer);
    }
    return timersByQueue;
  }

  /** The earliest time at which a stored timer may fire. Blocks. */
  long findNextDueTime() {
    long now = environment.getTimeMs();
    List<String> queues = new ArrayList<>(store.listTimerQueues());
    boolean hasBlockedQueue =
        queues.removeIf(
            name ->
                TimerQueueName.tryParse(name)
                    .filter(queue -> usage.isBlocked(queue, currentConfig.get(), now))
                    .isPresent());
    // Every period of a spend limit ends on the hour.
    long unblockedAt =
        hasBlockedQueue
            ? SpendLimit.Period.HOUR.getEnd(Instant.ofEpochMilli(now)).toEpochMilli()
            : Long.MAX_VALUE;
    return store.findDueTimers(queues, unblockedAt, 1).stream()
        .mapToLong(row -> TimerRecord.TABLE.decode(row).getDueAt())
        .min()
        .orElse(unblockedAt);
  }

  private List<Row> readDueTimers(List<String> queues, long dueBy) {
    return queues.isEmpty()
        ? List.of()
        : store.findDueTimers(queues, dueBy, TimerBuffer.READ_AHEAD);
  }

  private void quarantineKeys(String invalidQueue) {
    if (!invalidQueues.contains(invalidQueue)) {
      for (Row row : readDueTimers(List.of(invalidQueue), TimerRecord.SUSPENDED)) {
        QuarantineCommand command =
            QuarantineCommand.forRow(
                new UndecodableRowException(TimerRecord.TABLE, row.getId()), false);
        environment.getEventLoop().execute(() -> listener.onKeyFailure(command));
      }
      invalidQueues.add(invalidQueue);
    }
  }

  private void reportOrphans(Set<ResourceName> missing) {
    for (ResourceName name : missing) {
      if (!orphans.contains(name)) {
        LOG.warn("Work for {} is waiting, but that name is not configured on this node", name);
      }
    }
    orphans = missing;
  }

  private void onPolled(
      @Nullable Map<String, List<TimerRecord>> timersByQueue, @Nullable Throwable failure) {
    watch.stop();
    if (failure != null && Exceptions.unwrapCause(failure) instanceof NewerFormatException) {
      listener.onNewerFormat((NewerFormatException) Exceptions.unwrapCause(failure));
      return;
    }
    nextPoll = environment.schedulePoll(INTERVAL_MS, this::poll);
    if (timersByQueue != null) {
      consecutiveFailures = 0;
      scheduler.onPolled(timersByQueue);
      pollListener.run();
    } else if (failure != null && ++consecutiveFailures > 1) {
      commands.declareOutage(
          "the database is unavailable: " + Exceptions.unwrapCause(failure).getMessage());
    }
  }
}
