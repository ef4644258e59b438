package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.FlowScope;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessConfigTest extends AbstractConfigTest {
  @Test
  void readsScopeOfToken() {
    assertThat(readScope("")).isEqualTo(FlowScope.unrestricted());
    assertThat(readScope(", bots: support"))
        .isEqualTo(FlowScope.of(List.of("support"), List.of(), List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {", bots: []", ", steps: null", ", workflows: "})
  void restrictsTokenWithEmptyKey(String keys) {
    assertThat(readScope(keys)).isEqualTo(FlowScope.of(List.of(), List.of(), List.of()));
  }

  @Test
  void rejectsUnknownNameAndScopedMetricsToken() {
    assertThat(
            getErrorMessage(
                MODELS,
                "bots: {support: {models: main}}",
                "tokens: {a: {secret: s, role: client, bots: [suport]}}"))
        .contains("lull.yaml:3: tokens.a.bots[0]", "support");
    assertThat(getErrorMessage("tokens: {a: {secret: s, role: metrics, bots: []}}"))
        .contains("metrics cover the whole node");
  }

  @Test
  void prefersTokenWithoutScopeOnCommandLine() {
    Path file =
        writeFile(
            "lull.yaml",
            "tokens:",
            "  a: {secret: scoped, role: operator, bots: []}",
            "  b: {secret: unscoped, role: operator}");

    assertThat(new ClientConfig(file, environment).findSecret()).contains("unscoped");
  }

  @Test
  void normalizesOrigins() {
    ServerConfig config =
        readConfig(
            "server: {cors_origins: ['HTTPS://Shop.example:443/', 'http://[::1]:443', '*']}");

    assertThat(config.getCorsOrigins())
        .containsExactlyInAnyOrder("https://shop.example", "http://[::1]:443", "*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.example", "null", "https://*.example", "https://shop.example/chat"})
  void rejectsInvalidOrigin(String origin) {
    assertThat(getErrorMessage("server: {cors_origins: ['" + origin + "']}"))
        .contains("server.cors_origins[0]: expected * or an origin");
  }

  private FlowScope readScope(String keys) {
    ServerConfig config =
        readConfig(
            MODELS,
            "bots: {support: {models: main}}",
            "tokens: {a: {secret: s, role: client" + keys + "}}");
    return config.getTokens().orElseThrow().getAll().get(0).getScope();
  }
}
