package dev.lull.internal.runtime.usage;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.execution.usage.RaiseSpendAlertCommand;
import dev.lull.internal.runtime.batch.CommandProcessor;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Raises an alert when the spend reaches a threshold of a limit. Confined to the event loop. */
public final class SpendAlerts {
  private static final Logger LOG = LoggerFactory.getLogger(SpendAlerts.class);
  private static final List<Integer> THRESHOLD_PERCENTS = List.of(80, 100);

  private final UsageTracker usage;
  private final CommandProcessor commands;
  private final Set<RaiseSpendAlertCommand> submitted = new HashSet<>();

  public SpendAlerts(UsageTracker usage, CommandProcessor commands) {
    this.usage = usage;
    this.commands = commands;
  }

  public void checkThresholds(EngineConfig config, long now) {
    submitted.removeIf(alert -> alert.getPeriodEnd().toEpochMilli() <= now);
    for (ScopedLimit limit : config.getSpendLimits().getAll()) {
      for (int percent : THRESHOLD_PERCENTS) {
        // A limit of 0 switches calls off on purpose, and would alert in every period.
        if (limit.getLimit().amount().signum() > 0 && usage.hasReached(limit, percent, now)) {
          submitOnce(RaiseSpendAlertCommand.of(limit, percent, now));
        }
      }
    }
  }

  private void submitOnce(RaiseSpendAlertCommand alert) {
    if (submitted.add(alert)) {
      commands
          .submitInternal(alert)
          .whenComplete(
              (isRaised, failure) -> {
                if (failure != null) {
                  submitted.remove(alert);
                } else if (isRaised) {
                  LOG.warn("{}", alert.getText());
                }
              });
    }
  }
}
