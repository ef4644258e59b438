package dev.lull.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Durations;
import dev.lull.server.config.yaml.YamlFile;
import dev.lull.server.config.yaml.YamlValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeployFilesTest {
  private static final Path DEPLOY = Path.of("..", "deploy");
  private static final Path CONFIG = DEPLOY.resolve("lull.yaml");

  @Test
  void startsServerWithoutWritingToConfigDirectory(@TempDir Path stateDirectory) {
    Path database = stateDirectory.resolve("lull.db");
    Map<String, String> environment =
        Map.of("LULL_TOKEN", "secret", "LULL_PORT", "0", "LULL_DATABASE", database.toString());

    try (Server server = Server.start(CONFIG, environment)) {
      assertThat(server.getLull().health().isReady()).isTrue();
    }
    assertThat(database).exists();
    assertThat(DEPLOY).isDirectoryNotContaining("glob:**.{db,token}");
  }

  @Test
  void setsSupervisorTimeoutsAboveStopLimit() throws IOException {
    Duration stopLimit = YamlFile.read(CONFIG).asSection().getRequired("stop_limit").asDuration();
    Duration gracePeriod = stopLimit.plus(Durations.parse("20s"));
    YamlValue services =
        YamlFile.read(DEPLOY.resolve("compose.yaml")).asSection().getRequired("services");

    assertThat(
            services
                .asSection()
                .getRequired("lull")
                .asSection()
                .getRequired("stop_grace_period")
                .asDuration())
        .isEqualTo(gracePeriod);
    assertThat(Files.readAllLines(DEPLOY.resolve("lull.service")))
        .contains("TimeoutStopSec=" + gracePeriod.toSeconds());
  }
}
