package dev.lull.server.config;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lull.LullException;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.yaml.ConfigException;
import dev.lull.server.config.yaml.YamlFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

/** The file with the generated operator token, used when the configuration defines no tokens. */
public final class TokenFile {
  private final Path path;

  private TokenFile(Path path) {
    this.path = path;
  }

  public static TokenFile forConfigFile(Path configFile) {
    return new TokenFile(configFile.resolveSibling("lull.token"));
  }

  public Path getPath() {
    return path;
  }

  /** Reads the secret. The file must exist. */
  public String readSecret() {
    return YamlFile.readText(path).strip();
  }

  /** Returns a registry with the operator token. Creates the file if it does not exist. */
  public TokenRegistry readOrCreate() {
    try {
      if (!Files.exists(path)) {
        createFile();
      }
      return TokenRegistry.of(List.of(ApiToken.of("operator", readSecret(), Role.OPERATOR)));
    } catch (IOException e) {
      throw new ConfigException(
          path, "the file cannot be written; make its directory writable, or configure tokens");
    } catch (LullException e) {
      throw new ConfigException(path, e.getMessage() + "; delete the file to generate a new token");
    }
  }

  /** Moves a temporary file, so the token file is always owner-only and never partial. */
  private void createFile() throws IOException {
    byte[] randomBytes = new byte[24];
    new SecureRandom().nextBytes(randomBytes);
    Path temporaryFile = Files.createTempFile(path.toAbsolutePath().getParent(), "lull", ".token");
    Files.writeString(
        temporaryFile, "lull_" + Base64.getUrlEncoder().encodeToString(randomBytes) + "\n");
    Files.move(temporaryFile, path, ATOMIC_MOVE);
  }
}
