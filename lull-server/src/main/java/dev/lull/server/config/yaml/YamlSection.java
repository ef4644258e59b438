package dev.lull.server.config.yaml;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A mapping with fixed keys. Reading a key registers it as known. */
public final class YamlSection {
  /** Adds one named value to a target, and returns the result. */
  @FunctionalInterface
  public interface EntryAdder<T, V> {
    T add(T target, String name, V value);
  }

  /** Keys with this prefix are ignored, so that users can define anchors under them. */
  private static final String EXTENSION_PREFIX = "x-";

  private final YamlValue mapping;
  private final Map<String, YamlValue> entries;
  private final Set<String> knownKeys = new LinkedHashSet<>();

  YamlSection(YamlValue mapping) {
    this.mapping = mapping;
    this.entries = mapping.asMap();
  }

  /** Returns the value of {@code key}, or empty if it is absent or {@code null}. */
  public Optional<YamlValue> getOptional(String key) {
    knownKeys.add(key);
    return Optional.ofNullable(entries.get(key)).filter(value -> !value.isNull());
  }

  /** Returns whether {@code key} is present, even if its value is {@code null}. */
  public boolean hasKey(String key) {
    return entries.containsKey(key);
  }

  public YamlValue getRequired(String key) {
    return getOptional(key).orElseThrow(() -> newMissingKeyError(key));
  }

  /** Returns the value of {@code key} as by {@link YamlValue#asNonBlankString}. */
  public String getRequiredString(String key) {
    return getRequired(key).asNonBlankString();
  }

  /** Passes the value of {@code key}, if any, to {@code setter}. Errors get the key's line. */
  public <T, V> T applyValue(
      T target, String key, Function<YamlValue, V> parser, BiFunction<T, V, T> setter) {
    return getOptional(key)
        .map(value -> value.withErrorLocation(() -> setter.apply(target, parser.apply(value))))
        .orElse(target);
  }

  /** Passes each item of the list at {@code key} to {@code adder}. Errors get the item's line. */
  public <T, V> T applyItems(
      T target, String key, Function<YamlValue, V> parser, BiFunction<T, V, T> adder) {
    T result = target;
    for (YamlValue item : getOptional(key).map(YamlValue::asList).orElse(List.of())) {
      T previous = result;
      result = item.withErrorLocation(() -> adder.apply(previous, parser.apply(item)));
    }
    return result;
  }

  /** Passes each entry of the mapping at {@code key} to {@code adder}. Errors get its line. */
  public <T, V> T applyEntries(
      T target, String key, Function<YamlValue, V> parser, EntryAdder<T, V> adder) {
    T result = target;
    for (Map.Entry<String, YamlValue> entry : getEntries(key).entrySet()) {
      T previous = result;
      YamlValue value = entry.getValue();
      result =
          value.withErrorLocation(() -> adder.add(previous, entry.getKey(), parser.apply(value)));
    }
    return result;
  }

  /** Returns the entries of the mapping at {@code key}, or an empty map if it is absent. */
  public Map<String, YamlValue> getEntries(String key) {
    return getOptional(key).map(YamlValue::asMap).orElse(Map.of());
  }

  /**
   * Returns the one of the mutually exclusive {@code keys} that is set. Throws unless exactly one
   * is.
   */
  public String selectKey(String... keys) {
    List<String> presentKeys =
        Stream.of(keys).filter(key -> getOptional(key).isPresent()).collect(Collectors.toList());
    if (presentKeys.isEmpty()) {
      throw newMissingKeyError(keys);
    }
    if (presentKeys.size() > 1) {
      rejectKeys("cannot be combined with \"" + presentKeys.get(1) + "\"", presentKeys.get(0));
    }
    return presentKeys.get(0);
  }

  /** Throws with {@code reason} for the first of {@code keys} that is set. */
  public void rejectKeys(String reason, String... keys) {
    for (String key : keys) {
      YamlValue value = entries.get(key);
      if (value != null && !value.isNull()) {
        throw value.newError(reason);
      }
    }
  }

  /** Throws for the first key that has not been read so far. */
  public void rejectUnknownKeys() {
    for (Map.Entry<String, YamlValue> entry : entries.entrySet()) {
      if (isUnknownKey(entry.getKey())) {
        throw newUnknownKeyError(entry);
      }
    }
  }

  /** Returns the values of the keys that have been read and are set. */
  public List<YamlValue> listKnownValues() {
    return List.copyOf(knownKeys).stream()
        .flatMap(key -> getOptional(key).stream())
        .collect(Collectors.toList());
  }

  public String getKeyPath() {
    return mapping.getKeyPath();
  }

  /** See {@link YamlValue#computeFingerprint}. */
  public String computeFingerprint() {
    return mapping.computeFingerprint();
  }

  private ConfigException newMissingKeyError(String... alternatives) {
    return entries.entrySet().stream()
        .filter(entry -> isUnknownKey(entry.getKey()))
        .filter(
            entry ->
                Stream.of(alternatives)
                    .anyMatch(key -> TypoHints.isLikelyTypo(entry.getKey(), key)))
        .findFirst()
        .map(this::newUnknownKeyError)
        .orElseGet(
            () ->
                mapping.newError("\"" + String.join("\" or \"", alternatives) + "\" is required"));
  }

  private boolean isUnknownKey(String key) {
    return !knownKeys.contains(key) && !key.startsWith(EXTENSION_PREFIX);
  }

  private ConfigException newUnknownKeyError(Map.Entry<String, YamlValue> entry) {
    return entry
        .getValue()
        .newError("unknown key; " + TypoHints.formatHint(entry.getKey(), knownKeys));
  }
}
