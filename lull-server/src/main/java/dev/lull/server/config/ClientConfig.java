package dev.lull.server.config;

import dev.lull.server.config.yaml.ConfigException;
import dev.lull.server.config.yaml.YamlFile;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The address and token in a server's configuration file. No other key is read, so the client does
 * not need the variables that hold API keys.
 */
public final class ClientConfig {
  private final YamlSection root;

  /** Parses {@code file}. Values are validated only when they are read. */
  public ClientConfig(Path file, Map<String, String> environment) {
    this.root = YamlFile.read(file, environment).asSection();
  }

  public ListenAddress readAddress() {
    return ListenAddress.readFromRoot(root);
  }

  /**
   * Returns the secret with the highest role among those whose variables are set, or empty if the
   * file defines no tokens. Within a role, a token without a scope comes first.
   */
  public Optional<String> findSecret() {
    List<YamlValue> tokens = new ArrayList<>(root.getEntries("tokens").values());
    tokens.sort(
        Comparator.comparing((YamlValue token) -> TokenReader.readRole(token.asSection()))
            .reversed()
            .thenComparing(token -> TokenReader.hasScope(token.asSection())));
    List<ConfigException> errors = new ArrayList<>();
    for (YamlValue token : tokens) {
      try {
        return Optional.of(token.asSection().getRequiredString("secret"));
      } catch (ConfigException e) {
        errors.add(e);
      }
    }
    if (!errors.isEmpty()) {
      throw errors.get(0);
    }
    return Optional.empty();
  }
}
