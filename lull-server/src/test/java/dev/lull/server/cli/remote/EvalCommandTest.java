package dev.lull.server.cli.remote;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.Runs;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.JsonNodes;
import dev.lull.server.Server;
import dev.lull.view.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The stored model answers with the input's "old", and the candidate with its "new". */
@Timeout(120)
class EvalCommandTest {
  private static final String CONFIG =
      String.join(
          "\n",
          "server: {port: 0}",
          "stop_limit: 0s",
          "tokens: {app: {secret: client-secret, role: client}}",
          "models: {main: {provider: http, url: '${URL}/${SIDE}', price: {input: 1, output: 2}}}",
          "destinations: {team: {type: webhook, url: '${URL}/hook/${SIDE}'}}",
          "alerts: [team]",
          "tools:",
          "  refund: {url: '${URL}/refund', approval: '${APPROVAL}'}",
          "  lookup: {url: '${URL}/lookup', effect: read}",
          "steps:",
          "  triage:",
          "    models: [main]",
          "    review: always",
          "    schema: {type: object, required: [label]}",
          "    fallback: [{output: {label: a}}]",
          "    notify: [{to: team, events: [run.succeeded, run.dead]}]",
          "  acting: {models: [main], tools: [refund, lookup]}",
          "  chat: {models: [main], budget: 30s, hold_for: 0s, retries: 0}");

  private static StubHttpServer stub;
  private static Server server;
  private static Path configFile;

  @BeforeAll
  static void storeRuns(@TempDir Path directory) throws IOException {
    stub = new StubHttpServer().setHandler(EvalCommandTest::respondToRequest);
    configFile = Files.writeString(directory.resolve("lull.yaml"), CONFIG);
    server =
        Server.start(configFile, Map.of("URL", stub.getUrl(), "SIDE", "old", "APPROVAL", "never"));
    Runs runs = server.getLull().runs();
    submitRun(
        "same", 1, "{'old': {'label': 'b', 'text': 'x'}, 'new': {'label': 'b', 'text': 'y'}}");
    submitRun("invalid", 1, "{'old': {'label': 'a'}, 'new': {}}");
    submitRun("rule", 1, "{'old': {}, 'new': {'label': 'c'}}");
    runs.approve(
            submitRun("edited", 1, "{'old': {'label': 'a'}, 'new': {'label': 'b'}}"),
            Json.parse("{\"label\": \"b\"}"),
            null)
        .join();
    runs.reject(
            submitRun("edited", 2, "{'old': {'label': 'z'}, 'new': {'label': 'z'}}"), null, null)
        .join();
  }

  @BeforeEach
  void resetStub() {
    stub.reset().setHandler(EvalCommandTest::respondToRequest);
  }

  @AfterAll
  static void stopServers() {
    server.close();
    stub.close();
  }

  @Test
  void reportsBothSidesWithoutChangingRunsOrSending() {
    List<Run> runsBefore = listRuns("triage");

    CommandResult result = runEval("triage", "--json").assertExitCode(0);

    JsonNode report = result.parseJson();
    assertThat(result.err).isEqualToIgnoringNewLines("Cases: 5. Maximum model calls: 10.");
    assertJson(report.get("agreement"), "{'matching': 1, 'compared': 3}");
    assertJson(
        report.at("/comparison/unreviewed/fields"),
        "{'label': {'matching': 1, 'compared': 2}, 'text': {'matching': 0, 'compared': 1}}");
    assertJson(
        report.at("/comparison/reviewed_stored/all_fields"), "{'matching': 0, 'compared': 1}");
    assertJson(
        report.at("/comparison/reviewed_candidate/all_fields"), "{'matching': 1, 'compared': 1}");
    assertJson(report.at("/comparison/rejected/all_fields"), "{'matching': 1, 'compared': 1}");
    assertThat(report.at("/comparison/differences").findValuesAsText("subject"))
        .containsExactlyInAnyOrder("same", "invalid");
    for (String side : List.of("stored", "candidate")) {
      ObjectNode statistics = (ObjectNode) report.get(side);
      assertThat(statistics.remove("latency_p50_ms").asLong(-1))
          .isBetween(0L, statistics.remove("latency_p95_ms").asLong());
      assertJson(
          statistics,
          "{'unanswered_cases': 1, 'calls': 5, 'invalid_answers': 1, 'input_tokens': 500, 'output_tokens': 50, 'cost': 0.0006, 'calls_without_cost': 0}");
    }
    assertThat(listRuns("triage")).isEqualTo(runsBefore);
    assertThat(stub.getRequests("/hook/new")).isEmpty();
    assertThat(stub.getRequests("/new"))
        .extracting(request -> request.parseJson().get("id").asText())
        .hasSize(5)
        .doesNotContainAnyElementsOf(runsBefore.stream().map(Run::id).collect(toList()));
  }

  @Test
  void failsBelowThresholdForSelectedFields() {
    CommandResult result =
        runEval("triage", "--field", "label", "--min-agreement", "66.7%").assertExitCode(8);

    assertThat(result.err).contains("66.6% (2/3) is below --min-agreement 66.7%");
    assertThat(result.out)
        .containsPattern("invalid +unreviewed +no answer: ")
        .containsPattern("label +0.0% \\(0/1\\) +100.0% \\(1/1\\)")
        .doesNotContain("text");
    runEval("triage", "--field", "label", "--min-agreement", "66").assertExitCode(0);
  }

  @Test
  void makesNoCallInDryRunOrForInvalidArguments() {
    assertJson(
        runEval("triage", "--last", "2", "--dry-run", "--json").assertExitCode(0).parseJson(),
        "{'cases': 2, 'max_calls': 4}");
    assertThat(runEval("triage", "--field", "lable").assertExitCode(1).err)
        .contains("did you mean \"label\"");
    assertThat(runEval("triage", "--min-agreement", "0.9").assertExitCode(2).err)
        .contains("such as 95%");
    assertThat(runEval("triag").assertExitCode(3).err).contains("did you mean \"triage\"");
    assertThat(stub.getRequests("/new")).isEmpty();
  }

  @Test
  void executesReadsAndSimulatesWrites() {
    waitForRun(RunRequest.of("acting", "identical", parseJson("{'order': {'old': 1, 'new': 1}}")));
    waitForRun(RunRequest.of("acting", "changed", parseJson("{'order': {'old': 1, 'new': 2}}")));
    resetStub();

    JsonNode report = runEval("acting", "--json").assertExitCode(0).parseJson();

    assertThat(stub.getRequests("/refund")).isEmpty();
    assertThat(stub.getRequests("/lookup")).hasSize(2);
    assertJson(report.get("simulated_writes"), "{'refund': 2}");
    assertJson(report.get("read_tools"), "['lookup']");
    assertThat(report.at("/comparison/differences").findValuesAsText("subject"))
        .containsExactly("changed");
  }

  @Test
  void replaysChatRequestsAndStopsInOutage() {
    stub.respondWith(StubResponse.ofJson(200, "{'output': 'hello'}"));
    for (int index = 0; index < 8; index++) {
      waitForRun(
          RunRequest.ofChat(
              "chat",
              "chat:" + index,
              (ObjectNode)
                  parseJson("{'model': 'chat', 'messages': [{'role': 'user', 'content': 'hi'}]}")));
    }

    runEval("chat", "--min-agreement", "100").assertExitCode(0);
    assertThat(stub.getRequests("/new").get(0).parseJson().at("/messages/0/content").asText())
        .isEqualTo("hi");

    stub.respondWith(StubResponse.ofStatus(401));
    assertThat(runEval("chat").assertExitCode(1).err)
        .contains("no model of the candidate responded");
    assertThat(stub.getRequests("/hook/new")).isEmpty();
  }

  private static StubResponse respondToRequest(RecordedRequest request) {
    String side = request.getPath().substring(1);
    if (!side.equals("old") && !side.equals("new")) {
      return StubResponse.ofText(200, "receipt 17");
    }
    JsonNode body = request.parseJson();
    JsonNode lastMessage = body.get("messages").get(body.get("messages").size() - 1);
    ObjectNode response =
        (ObjectNode) parseJson("{'usage': {'input_tokens': 100, 'output_tokens': 10}}");
    if (!body.has("tools")) {
      response.set("output", body.at("/input/" + side));
    } else if (lastMessage.get("role").asText().equals("tool")) {
      response.set("output", lastMessage.get("content"));
    } else {
      response.set(
          "tool_calls",
          parseJson(
              "[{'name': 'lookup', 'arguments': {}}, {'name': 'refund', 'arguments': {'order': "
                  + body.at("/input/order/" + side)
                  + "}}]"));
    }
    return StubResponse.ofBytes(200, "application/json", JsonCodec.toBytes(response));
  }

  private static CommandResult runEval(String... arguments) {
    Map<String, String> environment =
        Map.of(
            "LULL_URL",
            server.getUrl().toString(),
            "LULL_TOKEN",
            "client-secret",
            "URL",
            stub.getUrl(),
            "SIDE",
            "new",
            "APPROVAL",
            "always");
    return new CommandResult(
        environment,
        InputStream.nullInputStream(),
        Stream.concat(Stream.of("eval", "--candidate", configFile.toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static String submitRun(String subject, long version, String input) {
    return waitForRun(RunRequest.of("triage", subject, parseJson(input)).version(version));
  }

  private static String waitForRun(RunRequest request) {
    return server.getLull().runs().submit(request, Duration.ofMinutes(1)).join().run().id();
  }

  private static List<Run> listRuns(String step) {
    return server.getLull().runs().list(Query.all().step(step)).join().items();
  }

  private static JsonNode parseJson(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  private static void assertJson(JsonNode actual, String expected) {
    assertThat(JsonNodes.areEqual(actual, parseJson(expected)))
        .as("%s equals %s", actual, expected)
        .isTrue();
  }
}
