package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;

/** Identifies the calls that the usage ledger sums in one row. An empty name stands for none. */
@AutoValue
public abstract class UsageKey {
  public static final long HOUR_MS = 3_600_000;

  /** The key of calls that started in the hour of {@code timeMs}. */
  public static UsageKey of(long timeMs, String flow, String step, String model) {
    return new AutoValue_UsageKey(timeMs - Math.floorMod(timeMs, HOUR_MS), flow, step, model);
  }

  /** The start of the hour. */
  public abstract long getHour();

  /** The qualified name of the bot, step or workflow, such as {@code bot support}. */
  public abstract String getFlow();

  /** The name of the step, whether it ran alone or as a task. */
  public abstract String getStep();

  public abstract String getModel();
}
