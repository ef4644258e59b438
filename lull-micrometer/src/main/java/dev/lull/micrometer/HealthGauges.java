package dev.lull.micrometer;

import dev.lull.Lull;
import dev.lull.view.Health;
import dev.lull.view.ModelHealth;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.ToIntFunction;

/**
 * Registers gauges for the current state of a node. They read {@link Lull#health()}, so they never
 * block on the database. Per-model gauges have the model name in the {@code target} tag.
 */
public final class HealthGauges implements MeterBinder {
  private final Lull lull;

  /**
   * Creates the binder.
   *
   * @param lull a node that has started before {@link #bindTo} is called, because that method reads
   *     its list of models
   */
  public HealthGauges(Lull lull) {
    this.lull = lull;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    buildNodeGauge("lull.ready", health -> health.isReady() ? 1 : 0)
        .description("1 while the node accepts requests")
        .register(registry);
    buildNodeGauge("lull.commands.queued", Health::queuedCommands)
        .description("Commands queued for the database")
        .register(registry);
    buildNodeGauge("lull.orphans", health -> health.orphans().size())
        .description("Bots, steps and workflows with stored work but no configuration on this node")
        .register(registry);
    buildNodeGauge("lull.keys.quarantined", health -> health.quarantined().size())
        .description("Keys with a row that cannot be read")
        .register(registry);
    for (ModelHealth model : lull.health().models()) {
      buildModelGauge("lull.calls.in.flight", model.name(), ModelHealth::inFlight)
          .description("Calls that hold one of the model's concurrency permits")
          .register(registry);
      buildModelGauge("lull.breaker.open", model.name(), health -> health.breakerOpen() ? 1 : 0)
          .description("1 while the model's circuit breaker is open")
          .register(registry);
      buildModelGauge("lull.model.throttled", model.name(), health -> health.throttled() ? 1 : 0)
          .description("1 while calls are delayed because the provider throttles them")
          .register(registry);
    }
  }

  private Gauge.Builder<?> buildNodeGauge(String name, ToIntFunction<Health> valueFunction) {
    return Gauge.builder(name, () -> valueFunction.applyAsInt(lull.health()));
  }

  private Gauge.Builder<?> buildModelGauge(
      String name, String model, ToIntFunction<ModelHealth> valueFunction) {
    ToIntFunction<Health> modelValueFunction =
        health ->
            health.models().stream()
                .filter(candidate -> candidate.name().equals(model))
                .mapToInt(valueFunction)
                .sum();
    return buildNodeGauge(name, modelValueFunction).tag("target", model);
  }
}
