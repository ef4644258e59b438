package dev.lull.internal.execution;

import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.storage.StoredDocument;
import javax.annotation.Nullable;

/**
 * The time that an execution may spend on attempts and backoff. Time spent queued, held or crashed
 * is not charged.
 */
@StoredDocument
public final class TimeBudget {
  /** Reserved, so that the commit of the result also falls inside the budget. */
  private static final long MAX_COMMIT_RESERVE_MS = 100;

  private long spentMs;

  /** A limit below the flow's budget, or 0. */
  private long limitMs;

  private long deadline;
  private @Nullable String currentModel;
  private long modelBudgetMs;

  /** A budget with a lower limit and a fixed end, for those that are not 0. */
  static TimeBudget of(long limitMs, long deadline) {
    TimeBudget budget = new TimeBudget();
    budget.limitMs = limitMs;
    budget.deadline = deadline;
    return budget;
  }

  public long getRemainingMs(Flow<?> flow, long now) {
    long totalMs = Math.min(flow.budget().toMillis(), limitMs == 0 ? Long.MAX_VALUE : limitMs);
    long unspentMs = totalMs - Math.min(MAX_COMMIT_RESERVE_MS, totalMs / 50) - spentMs;
    return deadline == 0 ? unspentMs : Math.min(unspentMs, deadline - now);
  }

  /** Allocates part of the remaining budget to {@code model}, unless it has an allocation. */
  public void allocateToModel(Model model, boolean hasBackup, Flow<?> flow, long now) {
    if (!model.name().equals(currentModel)) {
      currentModel = model.name();
      modelBudgetMs = FlowConfig.calculateModelBudget(getRemainingMs(flow, now), hasBackup);
    }
  }

  /** The time that the current model may still use. */
  public long getModelRemainingMs(Flow<?> flow, long now) {
    return Math.min(modelBudgetMs, getRemainingMs(flow, now));
  }

  public void charge(long elapsedMs) {
    spentMs += elapsedMs;
    modelBudgetMs -= elapsedMs;
  }

  /** Returns the current model's unused allocation to the budget. */
  public void releaseModelBudget() {
    currentModel = null;
    modelBudgetMs = 0;
  }

  long getSpentMs() {
    return spentMs;
  }

  /** Returns what must be kept after the execution: the time spent, if that counts for others. */
  TimeBudget toFinal() {
    TimeBudget remainder = new TimeBudget();
    remainder.spentMs = limitMs == 0 ? 0 : spentMs;
    return remainder;
  }

  /** Forgets the time spent, and the deadline. */
  public void renew() {
    spentMs = 0;
    deadline = 0;
  }

  /** The time at which the models must be done, or 0. */
  public long getDeadline() {
    return deadline;
  }
}
