package dev.lull.internal.config;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Step;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** Builds configurations for tests that start an engine directly. */
public final class EngineConfigs {
  private EngineConfigs() {}

  public static EngineConfig compile(
      Collection<Bot> bots,
      Collection<Step<?, ?>> steps,
      List<Destination> alerts,
      Duration lease,
      Duration retention) {
    EngineSettings settings = new EngineSettings();
    bots.forEach(bot -> settings.bots.put(bot.name(), bot));
    steps.forEach(step -> settings.steps.put(step.name(), step));
    settings.alerts.addAll(alerts);
    settings.lease = lease;
    settings.retention = retention;
    return new EngineConfig(settings);
  }
}
