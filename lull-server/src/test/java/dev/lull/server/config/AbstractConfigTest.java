package dev.lull.server.config;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lull.connectors.http.HttpTransport;
import dev.lull.server.config.yaml.ConfigException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Writes configuration files to a temporary directory, and reads them. */
abstract class AbstractConfigTest {
  /** One line, so that a test's own text begins on line 2. */
  static final String MODELS = "models: {main: {provider: openai, model: m}}";

  final Map<String, String> environment = new HashMap<>();
  @TempDir Path directory;

  Path writeFile(String name, String... lines) {
    try {
      return Files.writeString(directory.resolve(name), String.join("\n", lines) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ServerConfig readConfig(String... lines) {
    return ServerConfig.read(
        writeFile("lull.yaml", lines), environment, HttpTransport.createOffline());
  }

  /** The error's message, without the temporary directory's name. */
  String getErrorMessage(String... lines) {
    ConfigException error = catchThrowableOfType(() -> readConfig(lines), ConfigException.class);
    return error == null ? "no error" : error.getMessage().replace(directory + File.separator, "");
  }
}
