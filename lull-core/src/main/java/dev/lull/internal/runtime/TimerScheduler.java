package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.command.FireTimerCommand;
import dev.lull.internal.execution.model.ModelCaller;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.runtime.batch.CommitResult;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.runtime.usage.UsageTracker;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.TimerRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.annotation.Nullable;

/**
 * Fires timers that are due and whose work can get a permit. It receives this node's timers as they
 * are committed, and all others from the {@link TimerPoller}. Confined to the event loop.
 */
final class TimerScheduler {
  /** Timers that are due later than this are not buffered until a later poll. */
  static final long HORIZON_MS = 2 * TimerPoller.INTERVAL_MS;

  /** A timer that waits for a resource is always due, unless it is suspended. */
  static final long RESOURCE_HORIZON = TimerRecord.SUSPENDED - 1;

  /** Leaves capacity in the command queues for callers' commands and for results. */
  private static final int MAX_FIRES = 512;

  /** The limit for one backlog, so that other timers still fire on time. */
  private static final int MAX_FIRES_UNCONTENDED = MAX_FIRES / 2;

  /** The limit while another model is in use, since large batches would delay that model's work. */
  private static final int MAX_FIRES_CONTENDED = 32;

  private final RuntimeEnvironment environment;

  private final CommandProcessor commands;
  private final ResourceLimiterRegistry limiters;
  private final UsageTracker usage;
  private final Map<String, TimerBuffer> buffers = new LinkedHashMap<>();
  private final Map<RowId, TimerRecord> bufferedTimers = new HashMap<>();
  private final Set<RowId> firing = new HashSet<>();
  private final Map<ResourceLimiter, Integer> reservedPermits = new HashMap<>();
  private final Map<ResourceLimiter, FairShare> fairShares = new HashMap<>();
  private RuntimeEnvironment.ScheduledTask nextDispatch = RuntimeEnvironment.ScheduledTask.NONE;
  private long nextDispatchAt = Long.MAX_VALUE;
  private EngineConfig config;
  private boolean dispatchRequested;
  private boolean stopped;
  private Runnable onRefillNeeded = () -> {};

  TimerScheduler(
      EngineConfig config,
      RuntimeEnvironment environment,
      CommandProcessor commands,
      ResourceLimiterRegistry limiters,
      UsageTracker usage) {
    this.environment = environment;
    this.config = config;
    this.commands = commands;
    this.limiters = limiters;
    this.usage = usage;
  }

  void setRefillListener(Runnable listener) {
    this.onRefillNeeded = listener;
  }

  /**
   * Forgets the buffered timers, whose queues may now have other limits. A poll finds them again.
   */
  void reconfigure(EngineConfig newConfig) {
    clearBacklogs();
    buffers.clear();
    bufferedTimers.clear();
    config = newConfig;
  }

  void onCommit(CommitResult batch) {
    long horizon = environment.getTimeMs() + HORIZON_MS;
    for (TimerRecord timer : batch.getActions().getPostponedTimers()) {
      if (timer.getDueAt() <= horizon && bufferedTimers.containsKey(timer.getId())) {
        removeTimer(timer.getId());
        getBuffer(timer.getQueue()).add(timer);
      }
    }
    batch.getActions().getRequeuedTimers().forEach(timer -> bufferTimer(timer, horizon));
    batch.getDeletedTimers().forEach(this::removeTimer);
    batch.getSavedTimers().forEach(timer -> bufferTimer(timer, horizon));
    fireDueTimers();
  }

  private void bufferTimer(TimerRecord timer, long horizon) {
    removeTimer(timer.getId());
    if (isConfigured(timer.getQueue())
        && timer.getDueAt() <= getHorizon(timer.getQueue(), horizon)) {
      getBuffer(timer.getQueue()).offer(timer);
    }
  }

  /** Buffers the result of a poll, which may already be outdated. */
  void onPolled(Map<String, List<TimerRecord>> timersByQueue) {
    buffers.values().forEach(buffer -> buffer.setHasUnbufferedTimers(false));
    timersByQueue.keySet().removeIf(queue -> !isConfigured(queue));
    timersByQueue.forEach(
        (queue, timers) -> {
          TimerBuffer buffer = getBuffer(queue);
          buffer.setHasUnbufferedTimers(timers.size() == TimerBuffer.READ_AHEAD);
          timers.stream()
              .filter(
                  timer ->
                      !bufferedTimers.containsKey(timer.getId()) && !firing.contains(timer.getId()))
              .forEach(buffer::add);
        });
    fireDueTimers();
  }

  private long getHorizon(String queue, long timeHorizon) {
    return getBuffer(queue).waitsForResource() ? RESOURCE_HORIZON : timeHorizon;
  }

  private boolean isConfigured(String queue) {
    return buffers.containsKey(queue)
        || TimerQueueName.tryParse(queue)
            .filter(parsed -> parsed.findUnconfiguredResource(config).isEmpty())
            .isPresent();
  }

  private TimerBuffer getBuffer(String name) {
    return buffers.computeIfAbsent(name, absent -> createBuffer(TimerQueueName.parse(name)));
  }

  private TimerBuffer createBuffer(TimerQueueName queue) {
    ResourceName resource = queue.getResource();
    OwnerConfig owner = requireNonNull(config.findOwner(queue.getOwner()));
    ResourceLimiter limiter =
        resource != null && config.isResourceOf(owner, resource) ? limiters.get(resource) : null;
    ModelCaller caller =
        limiter != null
                && resource != null
                && (resource.getKind() == ResourceName.Kind.MODEL
                    || queue.getKind() == TimerQueueName.Kind.SPARE)
            ? ModelCaller.of(
                owner,
                resource,
                queue.getKind() == TimerQueueName.Kind.RETRY,
                queue.getKind() == TimerQueueName.Kind.SPARE)
            : null;
    return new TimerBuffer(queue, limiter, caller, bufferedTimers);
  }

  private void removeTimer(RowId id) {
    TimerRecord timer = bufferedTimers.get(id);
    if (timer != null) {
      getBuffer(timer.getQueue()).remove(timer);
    }
  }

  /** Fires due timers after the tasks that are already queued on the event loop. */
  void requestDispatch() {
    if (!dispatchRequested) {
      dispatchRequested = true;
      environment.getEventLoop().execute(this::fireDueTimers);
    }
  }

  private void fireDueTimers() {
    dispatchRequested = false;
    if (stopped) {
      return;
    }
    long now = environment.getTimeMs();
    long monotonicNow = environment.getMonotonicMs();
    List<TimerBuffer> active =
        buffers.values().stream()
            .filter(TimerBuffer::hasWork)
            .filter(buffer -> !usage.isBlocked(buffer.getQueue(), config, now))
            .collect(toList());
    for (TimerBuffer next = findMostOverdue(active, now);
        next != null;
        next = findMostOverdue(active, now)) {
      fireNext(next);
    }
    active.stream()
        .map(TimerBuffer::getLimiter)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(limiter -> fireForResource(limiter, active, monotonicNow));
    markBacklogs();
    scheduleDispatch(active, now, monotonicNow);
    if (active.stream().anyMatch(TimerBuffer::needsRefill)) {
      onRefillNeeded.run();
    }
  }

  /** Finds the queue with the earliest due timer among those that need no permit. */
  private @Nullable TimerBuffer findMostOverdue(List<TimerBuffer> active, long now) {
    TimerBuffer mostOverdue = null;
    long earliest = now + 1;
    for (TimerBuffer buffer : active) {
      TimerRecord first = buffer.getLimiter() == null ? buffer.getFirst() : null;
      if (first != null && first.getDueAt() < earliest && firing.size() < MAX_FIRES) {
        mostOverdue = buffer;
        earliest = first.getDueAt();
      }
    }
    return mostOverdue;
  }

  private void fireForResource(ResourceLimiter limiter, List<TimerBuffer> active, long now) {
    int maxFires = limiters.hasBusyPeer(limiter, now) ? MAX_FIRES_CONTENDED : MAX_FIRES_UNCONTENDED;
    FairShare fairShare = fairShares.computeIfAbsent(limiter, absent -> new FairShare());
    List<TimerBuffer> candidates =
        active.stream().filter(buffer -> buffer.getLimiter() == limiter).collect(toList());
    while (reservedPermits.getOrDefault(limiter, 0) < maxFires) {
      candidates.removeIf(buffer -> buffer.getFirst() == null || !canFire(buffer, limiter, now));
      if (candidates.isEmpty()) {
        return;
      }
      fireNext(fairShare.chooseNext(candidates));
    }
  }

  private boolean canFire(TimerBuffer buffer, ResourceLimiter limiter, long now) {
    boolean mustFailOver =
        buffer.getKind() == TimerQueueName.Kind.SLOT && limiter.isCircuitOpen(buffer.getCaller());
    int maxFires = buffer.isLowPriority() ? MAX_FIRES_CONTENDED : Integer.MAX_VALUE;
    return mustFailOver
        || reservedPermits.getOrDefault(limiter, 0)
            < Math.min(maxFires, limiter.getAvailablePermits(buffer.getCaller(), now));
  }

  private void fireNext(TimerBuffer buffer) {
    TimerRecord timer = requireNonNull(buffer.getNext());
    buffer.remove(timer);
    firing.add(timer.getId());
    ResourceLimiter limiter = buffer.getLimiter();
    reservePermits(limiter, 1);
    commands
        .submitInternal(new FireTimerCommand(timer.getId().getKey()))
        .whenComplete(
            (done, failure) -> {
              firing.remove(timer.getId());
              reservePermits(limiter, -1);
              requestDispatch();
            });
  }

  private void reservePermits(@Nullable ResourceLimiter limiter, int delta) {
    if (limiter != null) {
      reservedPermits.merge(limiter, delta, Integer::sum);
    }
  }

  private void markBacklogs() {
    Map<ResourceLimiter, Boolean> backlogs = new HashMap<>();
    for (TimerBuffer buffer : buffers.values()) {
      ResourceLimiter limiter = buffer.getLimiter();
      if (limiter != null) {
        // Work that one flow's breaker holds must not make other flows queue.
        backlogs.merge(
            limiter,
            buffer.hasWork()
                && !buffer.isLowPriority()
                && !limiter.isCircuitOpen(buffer.getCaller()),
            Boolean::logicalOr);
      }
    }
    backlogs.forEach(ResourceLimiter::setBacklog);
  }

  /**
   * A timer that waits for a permit needs no scheduled task, since a release requests a dispatch.
   */
  private void scheduleDispatch(List<TimerBuffer> active, long now, long monotonicNow) {
    long delayMs = Long.MAX_VALUE;
    for (TimerBuffer buffer : active) {
      TimerRecord first = buffer.getFirst();
      ResourceLimiter limiter = buffer.getLimiter();
      if (first != null) {
        long remainingMs =
            limiter == null
                ? first.getDueAt() - now
                : limiter.getNextPermitTime(buffer.getCaller()) - monotonicNow;
        delayMs = remainingMs > 0 ? Math.min(delayMs, remainingMs) : delayMs;
      }
    }
    if (delayMs < nextDispatchAt - monotonicNow) {
      nextDispatch.cancel();
      nextDispatchAt = monotonicNow + delayMs;
      nextDispatch = environment.schedule(delayMs, this::onDispatchDue);
    }
  }

  private void onDispatchDue() {
    nextDispatchAt = Long.MAX_VALUE;
    fireDueTimers();
  }

  /** Stops firing timers. */
  void stop() {
    stopped = true;
    clearBacklogs();
  }

  private void clearBacklogs() {
    buffers.values().stream()
        .map(TimerBuffer::getLimiter)
        .filter(Objects::nonNull)
        .forEach(limiter -> limiter.setBacklog(false));
  }
}
