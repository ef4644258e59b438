package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.http.HttpTransport;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ConfigFingerprintsTest extends AbstractConfigTest {
  @Test
  void detectsChangeOfSchemaFile() {
    writeFile("s.json", "{\"type\": \"object\"}");
    ConfigFingerprints previous = computeFingerprints("steps: {s: {models: main, schema: s.json}}");
    writeFile("s.json", "{\"type\": \"array\"}");

    assertThat(
            computeFingerprints("steps: {s: {models: main, schema: s.json}}")
                .listChangedKeys(previous))
        .containsExactly("steps.s");
  }

  @Test
  void detectsChangeOfAnchoredValue() {
    String format = "x-shared: &shared {system: %s}\nbots: {b: {<<: *shared, models: main}}";

    assertThat(
            computeFingerprints(String.format(format, "a"))
                .listChangedKeys(computeFingerprints(String.format(format, "b"))))
        .containsExactly("bots.b");
  }

  @Test
  void ignoresAddressesInClusterFingerprint() {
    assertThat(
            computeFingerprints("server: {port: 1}\npublic_url: http://127.0.0.1:1")
                .getClusterFingerprint())
        .isEqualTo(computeFingerprints("server: {port: 2}").getClusterFingerprint());
  }

  @Test
  void reusesOnlyUnchangedMcpClient() {
    String servers = "mcp_servers: {a: {command: a}, b: {command: b, env: {KEY: '${file:key}'}}}";
    writeFile("key", "first");
    Path file = writeFile("lull.yaml", servers);
    HttpTransport transport = HttpTransport.createOffline();
    ServerConfig previous = ServerConfig.read(file, environment, transport);
    writeFile("key", "second");

    ServerConfig next = previous.readAgain(file, environment, transport);

    assertThat(next.getMcpClients().get(0)).isSameAs(previous.getMcpClients().get(0));
    assertThat(next.getMcpClients().get(1)).isNotSameAs(previous.getMcpClients().get(1));
  }

  private ConfigFingerprints computeFingerprints(String yaml) {
    return readConfig(MODELS, yaml).getFingerprints();
  }
}
