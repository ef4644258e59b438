package dev.lull.server.reload;

import dev.lull.connectors.http.HttpTransport;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.ConfigFingerprints;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.config.TokenFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.annotation.Nullable;

/** One version of a node's configuration: the file, and the generated token if it defines none. */
public final class LoadedConfig {
  private final UnaryOperator<ServerConfig> reader;
  private final TokenFile tokenFile;
  private final ServerConfig config;
  private final TokenRegistry tokens;
  private final ConfigFingerprints fingerprints;

  private LoadedConfig(
      UnaryOperator<ServerConfig> reader,
      TokenFile tokenFile,
      ServerConfig config,
      @Nullable LoadedConfig previous) {
    this.reader = reader;
    this.tokenFile = tokenFile;
    this.config = config;
    TokenRegistry readTokens = config.getTokens().orElseGet(tokenFile::readOrCreate);
    if (config.getTokens().isPresent()) {
      fingerprints = config.getFingerprints();
    } else {
      ApiToken generated = readTokens.getAll().get(0);
      fingerprints =
          config
              .getFingerprints()
              .withEntry(getConfigKey(generated), generated.signMessage("fingerprint"));
    }
    tokens =
        previous == null
            ? readTokens
            : previous.reuseTokens(readTokens, fingerprints.listChangedKeys(previous.fingerprints));
  }

  /** Reads the first version. See {@link ServerConfig#read}. */
  public static LoadedConfig load(
      Path file, Map<String, String> environment, HttpTransport transport) {
    return new LoadedConfig(
        previous -> previous.readAgain(file, environment, transport),
        TokenFile.forConfigFile(file),
        ServerConfig.read(file, environment, transport),
        null);
  }

  /**
   * Reads the next version, which shares this one's unchanged tokens, channels and MCP clients.
   *
   * @throws dev.lull.server.config.yaml.ConfigException if it is invalid or requires a restart
   */
  LoadedConfig loadNext() {
    ServerConfig next = reader.apply(config);
    next.getFingerprints().checkReloadable(fingerprints);
    return new LoadedConfig(reader, tokenFile, next, this);
  }

  public ServerConfig getConfig() {
    return config;
  }

  public TokenRegistry getTokens() {
    return tokens;
  }

  public ConfigFingerprints getFingerprints() {
    return fingerprints;
  }

  /** Ends the open requests of each token that {@code next} removes or changes. */
  void revokeReplacedTokens(LoadedConfig next) {
    tokens.getAll().stream()
        .filter(token -> !next.tokens.getAll().contains(token))
        .forEach(token -> token.getRevocation().revoke());
  }

  /** An unchanged token keeps its instance, so that a later revocation reaches all its requests. */
  private TokenRegistry reuseTokens(TokenRegistry nextTokens, List<String> changedKeys) {
    Map<String, ApiToken> unchanged = new HashMap<>();
    tokens.getAll().forEach(token -> unchanged.put(getConfigKey(token), token));
    changedKeys.forEach(unchanged::remove);
    return TokenRegistry.of(
        nextTokens.getAll().stream()
            .map(token -> unchanged.getOrDefault(getConfigKey(token), token))
            .collect(Collectors.toList()));
  }

  private static String getConfigKey(ApiToken token) {
    return "tokens." + token.getName();
  }
}
