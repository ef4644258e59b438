package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.client.ApiPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientFactoryTest extends AbstractRemoteCommandTest {
  private static final String TOKENS =
      "tokens: {a: {secret: client-secret, role: client}, b: {secret: '${OPS}', role: operator}}\n";

  @TempDir Path directory;

  @Test
  void readsAddressAndHighestResolvableTokenFromConfig() throws IOException {
    String file = writeConfig(TOKENS + "models: {m: {api_key: '${NOT_SET}'}}").toString();

    runWithEnvironment(Map.of("OPS", "ops-secret"), "dead-letters", "--config", file)
        .assertExitCode(0);
    runWithEnvironment(Map.of(), "runs", "--config", file).assertExitCode(0);
    assertThat(
            runWithEnvironment(Map.of(), "dead-letters", "list", "-c", file).assertExitCode(4).err)
        .contains("operator");
    runWithEnvironment(Map.of("LULL_TOKEN", "ops-secret\n"), "dead-letters", "-c", file, "list")
        .assertExitCode(0);
  }

  @Test
  void readsTokenFileWhenNoTokensAreConfigured() throws IOException {
    String file = writeConfig("").toString();
    assertThat(runWithEnvironment(Map.of(), "runs", "-c", file).assertExitCode(4).err)
        .contains("LULL_TOKEN");

    Files.writeString(directory.resolve("lull.token"), "ops-secret\n");
    runWithEnvironment(Map.of(), "dead-letters", "-c", file).assertExitCode(0);
  }

  @Test
  void sendsImplicitConfigTokenOnlyToConfiguredServer() throws IOException {
    ClientFactory factory = new ClientFactory(Map.of(), writeConfig(TOKENS), false);

    assertThatThrownBy(() -> factory.createClient(model.getUrl()))
        .hasMessageContaining("is not for");
    String serverUrl = server.getUrl() + "/";
    assertThat(factory.createClient(serverUrl).get(ApiPath.of("/v1/bots")).path("items"))
        .hasSize(1);
  }

  @Test
  void exitsWith3OnConfigError() throws IOException {
    runWithEnvironment(Map.of(), "runs", "-c", directory.resolve("none.yaml").toString())
        .assertExitCode(3);
    String file = writeConfig("tokens: {b: {secret: '${OPS}', role: operator}}").toString();
    assertThat(runWithEnvironment(Map.of(), "runs", "-c", file).assertExitCode(3).err)
        .contains("OPS is not set");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2", "hunter2\u001b", "hunter2é"})
  void omitsInvalidTokenFromError(String token) {
    CommandResult result =
        runWithEnvironment(Map.of("LULL_TOKEN", token), "runs", "--url", "" + server.getUrl());

    assertThat(result.exitCode).isNotZero();
    assertThat(result.err).contains("token").doesNotContain("hunter2").hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "ftp://%s", "http://a:hunter2@%s", "http://%s?hunter2", "http:// "})
  void rejectsInvalidUrlWithoutQuotingIt(String urlTemplate) {
    String url = String.format(urlTemplate, "127.0.0.1:" + model.getPort());

    assertThat(runCommand("runs", "--url", url).assertExitCode(1).err)
        .contains("--url")
        .doesNotContain("hunter2");
  }

  @Test
  void distinguishesUnavailableServerFromUnexpectedResponse() {
    model.respondWith(StubResponse.closeConnection());
    assertThat(runCommand("runs", "--url", model.getUrl(), "list").assertExitCode(5).err)
        .contains("no response");
    model.respondWith(StubResponse.ofText(502, "<html>"));
    assertThat(runCommand("runs", "list", "--url", model.getUrl()).assertExitCode(5).err)
        .contains("HTTP 502");
    model.reset().respondWith(StubResponse.ofText(200, "<html>"));
    assertThat(runCommand("runs", "--url", model.getUrl() + "/a").assertExitCode(1).err)
        .contains("unexpected body");
    assertThat(model.awaitRequest(0).getPath()).isEqualTo("/a/v1/runs");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "chat",
        "runs",
        "runs list",
        "runs show",
        "runs submit",
        "runs approve",
        "runs reject",
        "dead-letters",
        "dead-letters list",
        "dead-letters show",
        "dead-letters redrive",
        "dead-letters discard"
      })
  void printsExamplesOfEachSubcommand(String command) {
    String help = runCommand((command + " --help").split(" ")).assertExitCode(0).out;

    assertThat(help).contains("--url", "--json").containsPattern("Examples:\\R  lull " + command);
  }

  private Path writeConfig(String additionalYaml) throws IOException {
    String address = "server: {port: " + server.getUrl().getPort() + "}\n";
    return Files.writeString(directory.resolve("lull.yaml"), address + additionalYaml);
  }

  private static CommandResult runWithEnvironment(
      Map<String, String> environment, String... arguments) {
    return new CommandResult(environment, InputStream.nullInputStream(), arguments);
  }
}
