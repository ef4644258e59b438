package dev.lull.server.cli.remote;

import dev.lull.LullException;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiException;
import dev.lull.server.config.ClientConfig;
import dev.lull.server.config.ListenAddress;
import dev.lull.server.config.TokenFile;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;

/** Resolves the server URL and the token from options, environment and configuration file. */
final class ClientFactory {
  private final Map<String, String> environment;
  private final Path configFile;
  private final boolean explicitConfigFile;

  /** {@code configFile} must exist only if {@code explicitConfigFile} is true. */
  ClientFactory(Map<String, String> environment, Path configFile, boolean explicitConfigFile) {
    this.environment = environment;
    this.configFile = configFile;
    this.explicitConfigFile = explicitConfigFile;
  }

  ApiClient createClient(@Nullable String url) {
    URI server =
        Optional.ofNullable(url)
            .or(() -> getVariable("LULL_URL"))
            .map(ClientFactory::parseUrl)
            .orElseGet(this::getConfiguredUrl);
    String secret = getVariable("LULL_TOKEN").orElseGet(() -> getConfiguredSecret(server));
    // Validates the secret here, because the HTTP client's error would quote an invalid header.
    ApiToken.of("in use", secret, Role.CLIENT);
    return new ApiClient(server, secret, environment);
  }

  private URI getConfiguredUrl() {
    ListenAddress address = getConfiguredAddress();
    if (address.getPort() == 0) {
      throw LullException.invalid(configFile + " sets server.port to 0: pass --url");
    }
    return address.toLocalUrl(address.getPort());
  }

  private String getConfiguredSecret(URI server) {
    Optional<ClientConfig> config = readConfig();
    if (config.isEmpty()) {
      throw newMissingTokenError("there is no " + configFile + " here");
    }
    // A token found through the working directory must not be sent to a different server.
    if (!explicitConfigFile && !isConfiguredServer(server)) {
      throw newMissingTokenError(configFile + " is not for " + server);
    }
    return config.get().findSecret().orElseGet(this::readGeneratedSecret);
  }

  private String readGeneratedSecret() {
    TokenFile tokenFile = TokenFile.forConfigFile(configFile);
    if (Files.notExists(tokenFile.getPath())) {
      throw newMissingTokenError("`lull serve` has not yet created " + tokenFile.getPath());
    }
    return tokenFile.readSecret();
  }

  private boolean isConfiguredServer(URI server) {
    ListenAddress address = getConfiguredAddress();
    String host = server.getHost().equals("localhost") ? "127.0.0.1" : server.getHost();
    return server.getPort() == address.getPort() && host.equals(address.toLocalUrl(0).getHost());
  }

  private ListenAddress getConfiguredAddress() {
    return readConfig().map(ClientConfig::readAddress).orElse(ListenAddress.DEFAULT);
  }

  private Optional<ClientConfig> readConfig() {
    boolean shouldRead = explicitConfigFile || Files.exists(configFile);
    return shouldRead ? Optional.of(new ClientConfig(configFile, environment)) : Optional.empty();
  }

  private Optional<String> getVariable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** Rejects user info and queries, which may hold secrets, because errors print the URL. */
  private static URI parseUrl(String url) {
    try {
      URI server = new URI(url);
      if (url.matches("https?://[^@?#]+")
          && server.getHost() != null
          && server.getPort() <= 65_535) {
        return server;
      }
    } catch (URISyntaxException malformed) {
      // Reported below, without the exception's message, which quotes the URL.
    }
    throw LullException.invalid(
        "--url and LULL_URL must be a URL like http://127.0.0.1:8080, without user info or query");
  }

  private static ApiException newMissingTokenError(String reason) {
    return new ApiException(
        ApiException.Kind.UNAUTHORIZED,
        "no token, since " + reason + ": set LULL_TOKEN, or pass the server's file with --config");
  }
}
