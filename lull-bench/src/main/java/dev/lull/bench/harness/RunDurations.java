package dev.lull.bench.harness;

import com.google.auto.value.AutoValue;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The warm-up timeout, round count, round duration and data size of a benchmark run. */
@AutoValue
public abstract class RunDurations {
  /** For published results. */
  public static final RunDurations FULL = of(25, 4, 7, 1);

  /** The same data size, with fewer and shorter rounds. */
  public static final RunDurations QUICK = of(14, 2, 4, 1);

  /** No warm-up and 2% of the data. Verifies only that a row works. */
  public static final RunDurations SMOKE = of(0, 1, 1, 50);

  /** Code counts as warm when JIT compilation takes at most this fraction of the elapsed time. */
  private static final double MAX_WARM_JIT_FRACTION = 0.1;

  RunDurations() {}

  private static RunDurations of(
      int warmUpSeconds, int roundCount, int roundSeconds, int sizeDivisor) {
    return new AutoValue_RunDurations(
        Duration.ofSeconds(warmUpSeconds),
        roundCount,
        Duration.ofSeconds(roundSeconds),
        sizeDivisor);
  }

  /** The maximum duration of the warm-up. */
  public abstract Duration getWarmUpTimeout();

  public abstract int getRoundCount();

  /** The time during which a round starts new operations. */
  public abstract Duration getRoundDuration();

  abstract int getSizeDivisor();

  /** Returns {@code fullSize} divided by the size divisor, and at least 1. */
  public int scaleSize(int fullSize) {
    return Math.max(1, fullSize / getSizeDivisor());
  }

  public RunDurations withRoundDuration(Duration duration) {
    return new AutoValue_RunDurations(
        getWarmUpTimeout(), getRoundCount(), duration, getSizeDivisor());
  }

  /** Returns a copy whose warm-up timeout and round duration are divided by {@code divisor}. */
  public RunDurations divideDurations(int divisor) {
    return withRoundDuration(getRoundDuration().dividedBy(divisor))
        .withWarmUpTimeout(getWarmUpTimeout().dividedBy(divisor));
  }

  public RunDurations withWarmUpTimeout(Duration timeout) {
    return new AutoValue_RunDurations(
        timeout, getRoundCount(), getRoundDuration(), getSizeDivisor());
  }

  /**
   * Repeats the tasks round-robin until each is warm or the warm-up timeout expires. Returns, per
   * task, the fraction of its last execution that the JIT compiler was active.
   */
  public <T> Map<T, Double> warmUp(List<T> tasks, Consumer<T> runner) {
    Map<T, Double> jitFractions = new LinkedHashMap<>();
    Deque<T> coldTasks = new ArrayDeque<>(tasks);
    BooleanSupplier isBeforeTimeout = Stopwatch.createDeadlineCheck(getWarmUpTimeout());
    while (!coldTasks.isEmpty() && isBeforeTimeout.getAsBoolean()) {
      T task = coldTasks.remove();
      long jitTimeBeforeMs = getJitTimeMs();
      double elapsedMs = Stopwatch.measureMs(() -> runner.accept(task));
      double jitFraction = (getJitTimeMs() - jitTimeBeforeMs) / elapsedMs;
      jitFractions.put(task, jitFraction);
      if (jitFraction > MAX_WARM_JIT_FRACTION) {
        coldTasks.add(task);
      }
    }
    return jitFractions;
  }

  public void warmUp(Runnable task) {
    warmUp(List.of(task), Runnable::run);
  }

  private static long getJitTimeMs() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }
}
