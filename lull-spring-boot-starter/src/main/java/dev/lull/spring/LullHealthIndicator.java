package dev.lull.spring;

import static java.util.stream.Collectors.toList;

import dev.lull.Lull;
import dev.lull.view.Health;
import dev.lull.view.ModelHealth;
import java.util.List;
import org.springframework.boot.actuate.health.AbstractHealthIndicator;
import org.springframework.boot.actuate.health.Health.Builder;

/**
 * Reports UP while the node accepts requests. An open circuit breaker is only a detail, because
 * Lull tolerates a model outage and restarting the application would not resolve it.
 */
final class LullHealthIndicator extends AbstractHealthIndicator {
  private final Lull lull;

  LullHealthIndicator(Lull lull) {
    this.lull = lull;
  }

  @Override
  protected void doHealthCheck(Builder builder) {
    Health health = lull.health();
    String problem = health.problem();
    if (problem == null) {
      builder.up();
    } else {
      builder.down().withDetail("problem", problem);
    }
    List<String> openBreakers =
        health.models().stream()
            .filter(ModelHealth::breakerOpen)
            .map(ModelHealth::name)
            .collect(toList());
    builder
        .withDetail("queuedCommands", health.queuedCommands())
        .withDetail("openBreakers", openBreakers)
        .withDetail("orphans", health.orphans());
  }
}
