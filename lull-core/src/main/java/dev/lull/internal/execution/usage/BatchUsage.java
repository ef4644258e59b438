package dev.lull.internal.execution.usage;

import dev.lull.Model;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;

/**
 * One batch's changes to the usage ledger.
 *
 * <p>An attempt is estimated in the transaction that starts it, and its result replaces the
 * estimate. So calls in flight count towards the limits, and a call whose result never arrives
 * needs no handling, whether it was cancelled, its key was erased or its node crashed.
 */
public final class BatchUsage {
  /** The outcomes with which a provider rejects a call without billing it. */
  private static final Set<Outcome> UNBILLED_OUTCOMES =
      EnumSet.of(Outcome.TRANSIENT, Outcome.PERMANENT, Outcome.ACCOUNT);

  private static final int CHARS_PER_TOKEN = 4;

  /** An inline attachment has far more characters than tokens. */
  private static final long MAX_TOKENS_FROM_SIZE = 32_000;

  private final UsageSource committed;
  private final List<Map.Entry<UsageKey, UsageTotals>> changes = new ArrayList<>();
  private final List<Map.Entry<UsageKey, Usage>> reports = new ArrayList<>();

  /** The sums of the first {@link #summedCount} changes. They are needed only under a limit. */
  private SpendSums sums = new SpendSums();

  private int summedCount;

  public BatchUsage(UsageSource committed) {
    this.committed = committed;
  }

  /**
   * Records a call to {@code model}. Its size is used until a similar call has reported its usage.
   */
  public UsageEstimate recordStart(UsageKey key, Model model, long promptChars) {
    Usage usage =
        committed
            .findMeanUsage(key)
            .orElseGet(
                () ->
                    Usage.of(Math.min(promptChars / CHARS_PER_TOKEN + 1, MAX_TOKENS_FROM_SIZE), 0));
    UsageTotals estimate = UsageTotals.ofEstimate(usage, model.calculateCost(usage));
    changes.add(Map.entry(key, estimate.add(UsageTotals.ONE_CALL)));
    return UsageEstimate.of(key, estimate);
  }

  /**
   * Replaces {@code estimate} with the reported {@code usage}, or removes it if the call was not
   * billed. Any other result, such as a timeout, leaves it for a late answer to replace.
   */
  public void recordResult(
      UsageEstimate estimate, Model model, Outcome outcome, @Nullable Usage usage) {
    UsageTotals removal = estimate.getTotals().negate();
    if (usage != null) {
      changes.add(
          Map.entry(
              estimate.getKey(),
              removal.add(UsageTotals.ofReported(usage, model.calculateCost(usage)))));
      reports.add(Map.entry(estimate.getKey(), usage));
    } else if (UNBILLED_OUTCOMES.contains(outcome)) {
      changes.add(Map.entry(estimate.getKey(), removal));
    }
  }

  /** Whether the committed spend and this batch's have reached {@code limit}. */
  public boolean hasReached(ScopedLimit limit, long now) {
    changes
        .subList(summedCount, changes.size())
        .forEach(change -> sums.add(change.getKey(), change.getValue()));
    summedCount = changes.size();
    return committed
            .getSpend(limit, now)
            .add(sums.getSpend(limit, now))
            .compareTo(limit.getLimit().amount())
        >= 0;
  }

  /** Returns a task that removes the changes that are made after this call. */
  public Runnable createSavepoint() {
    int changeCount = changes.size();
    int reportCount = reports.size();
    return () -> {
      changes.subList(changeCount, changes.size()).clear();
      reports.subList(reportCount, reports.size()).clear();
      if (summedCount > changeCount) {
        sums = new SpendSums();
        summedCount = 0;
      }
    };
  }

  /** Returns one change for each row of the ledger. */
  public Map<UsageKey, UsageTotals> sumChanges() {
    Map<UsageKey, UsageTotals> totals = new LinkedHashMap<>();
    changes.forEach(change -> totals.merge(change.getKey(), change.getValue(), UsageTotals::add));
    return totals;
  }

  /** The usage that providers reported for single calls. */
  public List<Map.Entry<UsageKey, Usage>> getReports() {
    return reports;
  }
}
