package dev.lull.server.config;

import dev.lull.server.config.yaml.ConfigException;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A hash of each entry of a configuration, by keys such as {@code lease} and {@code bots.support}.
 * The hashes cover secrets and have no salt, so they must not leave the process.
 */
public final class ConfigFingerprints {
  private static final Set<String> RESTART_KEYS =
      Set.of(
          "server.host",
          "server.port",
          "database",
          "database_schema",
          "lease",
          "retention",
          "stop_limit");

  /** The keys that may differ between the nodes of one cluster. */
  private static final Set<String> NODE_KEYS =
      Set.of("server.host", "server.port", "database", "public_url");

  private final Path file;
  private final SortedMap<String, String> fingerprints = new TreeMap<>();
  private final Map<String, Integer> lineNumbers = new TreeMap<>();

  private ConfigFingerprints(Path file) {
    this.file = file;
  }

  /** Call it after all of {@code root} has been read, which resolves its references. */
  static ConfigFingerprints compute(Path file, YamlSection root) {
    ConfigFingerprints result = new ConfigFingerprints(file);
    for (YamlValue value : root.listKnownValues()) {
      if (value.isMapping()) {
        value.asMap().values().forEach(result::addEntry);
      } else {
        result.addEntry(value);
      }
    }
    return result;
  }

  private void addEntry(YamlValue value) {
    fingerprints.put(value.getKeyPath(), value.computeFingerprint());
    lineNumbers.put(value.getKeyPath(), value.getLineNumber());
  }

  /** Returns a copy with an entry that is defined outside the file. */
  public ConfigFingerprints withEntry(String key, String fingerprint) {
    ConfigFingerprints copy = new ConfigFingerprints(file);
    copy.fingerprints.putAll(fingerprints);
    copy.lineNumbers.putAll(lineNumbers);
    copy.fingerprints.put(key, fingerprint);
    return copy;
  }

  /** Returns the sorted keys that were added, removed or changed since {@code previous}. */
  public List<String> listChangedKeys(ConfigFingerprints previous) {
    return Stream.concat(fingerprints.keySet().stream(), previous.fingerprints.keySet().stream())
        .filter(key -> !Objects.equals(fingerprints.get(key), previous.fingerprints.get(key)))
        .distinct()
        .sorted()
        .collect(Collectors.toList());
  }

  /** Throws a {@link ConfigException} that names each changed key that a reload cannot apply. */
  public void checkReloadable(ConfigFingerprints previous) {
    List<String> keys =
        listChangedKeys(previous).stream()
            .filter(RESTART_KEYS::contains)
            .collect(Collectors.toList());
    if (!keys.isEmpty()) {
      String message = String.join(", ", keys) + ": a change requires a restart";
      Integer lineNumber = lineNumbers.get(keys.get(0));
      throw lineNumber == null
          ? new ConfigException(file, message)
          : new ConfigException(file, lineNumber, message);
    }
  }

  /** Returns a text that is equal on nodes whose configurations differ only in addresses. */
  public String getClusterFingerprint() {
    SortedMap<String, String> shared = new TreeMap<>(fingerprints);
    shared.keySet().removeAll(NODE_KEYS);
    return shared.toString();
  }
}
