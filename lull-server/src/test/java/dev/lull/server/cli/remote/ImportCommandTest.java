package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import dev.lull.Query;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.view.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest extends AbstractRemoteCommandTest {
  @TempDir Path directory;

  @Test
  void writesResultsInInputOrderAndRepeatsWithoutCalls() throws IOException {
    CompletableFuture<Void> lastRequest = new CompletableFuture<>();
    model.setHandler(
        request -> {
          String text = request.parseJson().at("/input/text").asText();
          if (text.equals("c")) {
            lastRequest.complete(null);
          }
          return createOutputResponse("=" + text).delayUntil(lastRequest);
        });
    String input = writeInput("in.csv", "id,text\n001,a\n002,b\n003,c\n001,a\n");
    Path output = directory.resolve("out.csv");

    for (int repeat = 0; repeat < 2; repeat++) {
      CommandResult result =
          runImport("plain", input, "--output", output.toString()).assertExitCode(0);

      assertThat(result.out).isEqualToIgnoringNewLines("Records: 4 SUCCEEDED");
      assertThat(result.err).isEmpty();
      assertThat(Files.readAllLines(output))
          .containsExactly(
              "subject,status,source,output,reason",
              "001,SUCCEEDED,main,'=a,",
              "002,SUCCEEDED,main,'=b,",
              "003,SUCCEEDED,main,'=c,",
              "001,SUCCEEDED,main,'=a,");
      assertThat(model.getRequests()).hasSize(3);
    }
    assertThat(server.getLull().runs().list(Query.all().search("001")).join().items())
        .extracting(Run::priority)
        .containsExactly(Run.Priority.LOW);

    runImport("step:plain", input, "--version", "2").assertExitCode(0);
    assertThat(model.getRequests()).hasSize(6);
  }

  @Test
  void reportsInvalidRecordsWithTheirLines() throws IOException {
    String input =
        writeInput(
            "in.jsonl",
            "{\"id\": \"x\", \"n\": 1}\nbroken\n{\"id\": \"x\", \"n\": 2}\n{\"id\": \"y\"}");

    CommandResult result = runImport("plain", input).assertExitCode(1);

    assertThat(result.out.lines().map(line -> Json.parse(line).get("status").asText()))
        .containsExactly("SUCCEEDED", "NOT_SUBMITTED", "NOT_SUBMITTED", "SUCCEEDED");
    assertThat(result.out)
        .startsWith(
            "{\"subject\":\"x\",\"status\":\"SUCCEEDED\",\"source\":\"main\",\"output\":\"fine\",\"reason\":null}");
    assertThat(result.err)
        .contains(
            "in.jsonl: line 2: not JSON",
            "line 3: run x:plain:v1 already exists with different input");
  }

  @Test
  void refusesEffectsUnlessAllowed() throws IOException {
    String input = writeInput("in.csv", "id\neffects");

    assertThat(runImport("acting", input).assertExitCode(1).err).contains("--allow-effects");
    assertThat(model.getRequests()).isEmpty();
    runImport("acting", input, "--allow-effects").assertExitCode(0);
  }

  @Test
  void exitsWithCodeOfRunsWithoutOutput() throws IOException {
    String input = writeInput("in.csv", "id\nincomplete");

    model.respondWith(StubResponse.ofJson(200, "{'output': {'n': 1}}"));
    assertThat(runImport("draft", input).assertExitCode(7).parseJson().get("output").isNull())
        .isTrue();
    model.respondWith(StubResponse.ofStatus(400));
    assertThat(runImport("other", input).assertExitCode(6).parseJson().get("reason").asText())
        .contains("400");
  }

  @Test
  void submitsNothingIfFileIsUnreadableAtItsEnd() throws IOException {
    Path input =
        Files.writeString(
            directory.resolve("in.csv"),
            "id\n" + "early\n".repeat(5000) + "é",
            StandardCharsets.ISO_8859_1);

    assertThat(runImport("plain", input.toString()).assertExitCode(1).err).contains("--encoding");
    assertThat(runImport("plian", input.toString()).assertExitCode(1).err)
        .contains("did you mean \"plain\"");
    assertThat(model.getRequests()).isEmpty();
  }

  @Test
  void retriesUnavailableServerAndPollsActiveRunOfWorkflow() throws IOException {
    try (StubHttpServer api = new StubHttpServer()) {
      api.respondWith(
          StubResponse.ofJson(200, "{'items': []}"),
          StubResponse.ofJson(200, "{'items': [{'name': 'ticket', 'has_effects': false}]}"),
          StubResponse.ofStatus(503),
          StubResponse.ofJson(202, "{'subject': '1', 'status': 'QUEUED'}"),
          StubResponse.ofJson(200, "{'subject': '1', 'status': 'SUCCEEDED'}"));

      runImport("ticket", writeInput("in.csv", "id\n1"), "--url", api.getUrl()).assertExitCode(0);

      assertThat(api.getRequests("/v1/workflows/ticket/runs"))
          .extracting(RecordedRequest::getText)
          .hasSize(3)
          .containsOnly(
              "{\"subject\":\"1\",\"version\":1,\"priority\":\"low\",\"notify\":false,\"input\":{\"id\":\"1\"}}");
    }
  }

  private String writeInput(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text).toString();
  }

  private static CommandResult runImport(String... arguments) {
    return runCommand(
        Stream.concat(Stream.of("runs", "import", "--subject", "id"), Stream.of(arguments))
            .toArray(String[]::new));
  }
}
