package dev.lull.internal.runtime.batch;

import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Detects database operations that hang, since a blocked thread cannot report that itself. */
public final class StallDetector {
  private static final long CHECK_INTERVAL_MS = 1000;
  private static final long TIMEOUT_MS = 5000;

  private final RuntimeEnvironment environment;
  private final List<Watch> watches = new ArrayList<>();

  /** Times a sequence of operations, one at a time. Thread-safe. */
  public final class Watch {
    private final Consumer<String> declareOutage;
    private volatile long startedAt;

    private Watch(Consumer<String> declareOutage) {
      this.declareOutage = declareOutage;
    }

    /** Marks the start of an operation. */
    public void start() {
      startedAt = environment.getMonotonicMs();
    }

    /** Marks its end. */
    public void stop() {
      startedAt = 0;
    }

    public boolean isRunning() {
      return startedAt != 0;
    }

    private void check() {
      long start = startedAt;
      if (start != 0 && environment.getMonotonicMs() - start > TIMEOUT_MS) {
        declareOutage.accept("the database has not responded for " + TIMEOUT_MS + " ms");
      }
    }
  }

  public StallDetector(RuntimeEnvironment environment) {
    this.environment = environment;
  }

  /** Adds a watch. Call this before {@link #checkPeriodically}. */
  public Watch createWatch(Consumer<String> declareOutage) {
    Watch watch = new Watch(declareOutage);
    watches.add(watch);
    return watch;
  }

  /** Checks every watch now, and then at intervals. */
  public void checkPeriodically() {
    watches.forEach(Watch::check);
    environment.schedulePoll(CHECK_INTERVAL_MS, this::checkPeriodically);
  }
}
