package dev.lull.server;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Json;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the server in a child process. */
@Timeout(120)
class MainTest {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final StubHttpServer model = new StubHttpServer();
  private Process process;
  @TempDir Path directory;

  @AfterEach
  void stopProcess() throws InterruptedException {
    model.close();
    process.destroyForcibly().waitFor();
  }

  @Test
  void failsReadinessAndCompletesPendingRequestOnSigterm() throws Exception {
    CompletableFuture<Void> modelRelease = new CompletableFuture<>();
    model.respondWith(StubResponse.ofJson(200, "{'output': 'done'}").delayUntil(modelRelease));
    URI server = startServerProcess();
    HttpRequest run =
        HttpRequest.newBuilder(server.resolve("/v1/steps/s/runs"))
            .header("Authorization", "Bearer t")
            .POST(BodyPublishers.ofString("{\"subject\": \"a\", \"input\": \"hi\"}"))
            .build();
    CompletableFuture<HttpResponse<String>> pendingResponse =
        client.sendAsync(run, BodyHandlers.ofString());
    model.awaitRequest(0);

    process.toHandle().destroy();
    HttpRequest ready = HttpRequest.newBuilder(server.resolve("/readyz")).build();
    await()
        .forever()
        .until(() -> client.send(ready, BodyHandlers.discarding()).statusCode() == 503);
    modelRelease.complete(null);

    assertThat(Json.parse(pendingResponse.get().body()).path("output").asText()).isEqualTo("done");
    assertThat(process.waitFor(60, SECONDS)).isTrue();
    assertThat(model.getRequests()).hasSize(1);
  }

  @Test
  void reloadsConfigurationOnSighup() throws Exception {
    URI server = startServerProcess();
    Path file = directory.resolve("lull.yaml");
    Files.writeString(file, Files.readString(file).replace("secret: t", "secret: rotated"));

    new ProcessBuilder("sh", "-c", "kill -HUP " + process.pid()).start().waitFor();

    HttpRequest listRuns =
        HttpRequest.newBuilder(server.resolve("/v1/runs"))
            .header("Authorization", "Bearer rotated")
            .build();
    await()
        .forever()
        .until(() -> client.send(listRuns, BodyHandlers.discarding()).statusCode() == 200);
  }

  /** Starts the process, and returns the address that it prints. */
  private URI startServerProcess() throws IOException {
    Files.writeString(
        directory.resolve("lull.yaml"),
        String.join(
            "\n",
            "server: {port: 0}",
            "tokens: {app: {secret: t, role: client}}",
            "models: {m: {provider: http, url: '" + model.getUrl() + "'}}",
            "steps: {s: {models: m}}"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    // Other modules' logback-test.xml files can be on the class path, and would log to stdout.
    String logConfig = "-Dlogback.configurationFile=logback.xml";
    process =
        new ProcessBuilder(java, logConfig, "-cp", classPath, Main.class.getName(), "serve")
            .directory(directory.toFile())
            .redirectError(directory.resolve("log").toFile())
            .start();
    String firstLine =
        new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))
            .readLine();
    assertThat(firstLine)
        .as(Files.readString(directory.resolve("log")))
        .startsWith("Lull is serving");
    return URI.create(firstLine.replaceFirst(".*(http://\\S+).*", "$1"));
  }
}
