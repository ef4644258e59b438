package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.lull.Destination;
import dev.lull.Model;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.PermitSource;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.view.ModelHealth;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/**
 * A limiter for each model, tool and destination that this node has configured. Limiters are keyed
 * by name, and outlive a reload.
 */
final class ResourceLimiterRegistry implements PermitSource {
  private static final long RECENT_USE_MS = 1000;

  private final Map<ResourceName, ResourceLimiter> limiters = new ConcurrentHashMap<>();
  private final RuntimeEnvironment environment;

  /** The models of the current configuration, in its order. */
  private volatile Map<ResourceName, ResourceLimiter> modelLimiters = Map.of();

  ResourceLimiterRegistry(EngineConfig config, RuntimeEnvironment environment) {
    this.environment = environment;
    configure(config);
  }

  /** Adds or updates the limiters of {@code config}. Call this before any batch uses it. */
  void configure(EngineConfig config) {
    Map<ResourceName, ResourceLimiter> models = new LinkedHashMap<>();
    for (Model model : config.getModels()) {
      models.put(
          ResourceName.of(model),
          configure(ResourceName.of(model), model.concurrency(), model.callInterval()));
    }
    modelLimiters = models;
    config
        .getTools()
        .forEach(tool -> configure(ResourceName.of(tool), tool.concurrency(), tool.callInterval()));
    Map<ResourceName, Destination> destinations = new HashMap<>();
    config.getOwners().forEach(owner -> owner.getDestinations().forEach(destinations::putIfAbsent));
    destinations.forEach((name, destination) -> configure(name, destination.concurrency(), null));
  }

  private ResourceLimiter configure(
      ResourceName name, int concurrency, @Nullable Duration interval) {
    ResourceLimiter limiter =
        limiters.computeIfAbsent(name, absent -> new ResourceLimiter(concurrency, interval));
    limiter.setLimits(concurrency, interval);
    return limiter;
  }

  ResourceLimiter get(ResourceName resource) {
    return requireNonNull(limiters.get(resource));
  }

  @Override
  public PermitSource.Admission tryAcquire(Permit permit, boolean wasQueued) {
    return get(permit.getResource())
        .tryAcquire(
            permit.getSizeChars(), permit.getCaller(), wasQueued, environment.getMonotonicMs());
  }

  @Override
  public void release(Permit permit) {
    get(permit.getResource()).release(permit.getSizeChars());
  }

  /** Whether {@code limiter} belongs to a model, and another model was called recently. */
  boolean hasBusyPeer(ResourceLimiter limiter, long now) {
    return modelLimiters.containsValue(limiter)
        && modelLimiters.values().stream()
            .anyMatch(peer -> peer != limiter && now - peer.getLastAcquiredAt() < RECENT_USE_MS);
  }

  void close(Predicate<ResourceName> filter) {
    limiters.keySet().stream().filter(filter).forEach(name -> get(name).close());
  }

  List<ModelHealth> getModelHealth() {
    return modelLimiters.entrySet().stream()
        .map(model -> model.getValue().getHealth(model.getKey().getName()))
        .collect(toList());
  }
}
