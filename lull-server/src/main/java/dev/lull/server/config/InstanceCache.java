package dev.lull.server.config;

import dev.lull.server.config.yaml.YamlSection;
import java.util.HashMap;
import java.util.Map;

/** Carries stateful objects, such as MCP clients, from one read of the file to the next. */
final class InstanceCache {
  private final Map<String, Object> previousInstances;
  private final Map<String, Object> instances = new HashMap<>();

  InstanceCache() {
    this(Map.of());
  }

  private InstanceCache(Map<String, Object> previousInstances) {
    this.previousInstances = previousInstances;
  }

  /** Returns the cache for the next read. */
  InstanceCache createSuccessor() {
    return new InstanceCache(instances);
  }

  /**
   * Returns the previous read's instance if {@code section} is unchanged, or else {@code created}.
   *
   * @param created was read from {@code section}, and holds no resources yet
   */
  <T> T reuseIfUnchanged(YamlSection section, Class<T> type, T created) {
    String key = section.getKeyPath() + " " + section.computeFingerprint();
    T instance = type.cast(previousInstances.getOrDefault(key, created));
    instances.put(key, instance);
    return instance;
  }
}
