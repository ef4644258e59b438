package dev.lull.internal.runtime;

import dev.lull.Durations;
import dev.lull.Model;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import java.time.Duration;
import java.util.function.Consumer;

/** Detects a streamed call that is silent for longer than its model allows. */
final class StallWatchdog {
  private final RuntimeEnvironment environment;
  private final Model model;
  private final Consumer<String> onStall;
  private RuntimeEnvironment.ScheduledTask timer = RuntimeEnvironment.ScheduledTask.NONE;
  private volatile long lastActivityAt;
  private volatile boolean hasFirstToken;

  /**
   * @param onStall receives the error, on the event loop
   */
  StallWatchdog(RuntimeEnvironment environment, Model model, Consumer<String> onStall) {
    this.environment = environment;
    this.model = model;
    this.onStall = onStall;
  }

  static boolean isNeeded(Model model) {
    return model.firstTokenTimeout() != null || model.idleTimeout() != null;
  }

  void start() {
    lastActivityAt = environment.getMonotonicMs();
    check();
  }

  /** Called on any thread. It sets no timer, so that a token costs two writes. */
  void recordActivity() {
    lastActivityAt = environment.getMonotonicMs();
    hasFirstToken = true;
  }

  void stop() {
    timer.cancel();
  }

  private void check() {
    boolean hasStarted = hasFirstToken;
    Duration timeout = hasStarted ? model.idleTimeout() : model.firstTokenTimeout();
    long remainingMs =
        timeout == null
            ? Long.MAX_VALUE
            : lastActivityAt + timeout.toMillis() - environment.getMonotonicMs();
    if (timeout != null && remainingMs <= 0) {
      onStall.accept(
          "no " + (hasStarted ? "further" : "first") + " token in " + Durations.format(timeout));
      return;
    }
    // The first token may arrive at any time, and start the idle timeout.
    Duration idleTimeout = model.idleTimeout();
    long delayMs =
        Math.min(remainingMs, idleTimeout == null ? Long.MAX_VALUE : idleTimeout.toMillis());
    if (delayMs != Long.MAX_VALUE) {
      timer = environment.schedule(delayMs, this::check);
    }
  }
}
