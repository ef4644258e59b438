package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static dev.lull.server.http.TestHttpClient.toJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Fallback;
import dev.lull.Json;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.spi.Answer;
import dev.lull.view.Usage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatApiTest {
  private static final String PATH = "/v1/chat/completions";
  private static final String TOOL_CALL =
      "'id': 'call_1', 'type': 'function', 'function': {'name': 'look', 'arguments': '{}'}";
  private static final String TOOLS =
      "'tools': [{'type': 'function', 'function': {'name': 'look', 'parameters': {}}}]";
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);
  private final String prompt = UUID.randomUUID().toString();

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Answer hello = Answer.of("Hello").withUsage(Usage.of(9, 2)).withUpstreamModel("gpt-x");
    Model plain = StubModels.createSucceeding("plain", hello);
    Answer call =
        Answer.of("").withToolCalls(Json.parse(toJson("[{" + TOOL_CALL + "}]"))).withReasoning("");
    CompletableFuture<Answer> pending = new CompletableFuture<>();
    Model rateLimited =
        Model.async("rate-limited", request -> pending).rate(1, Duration.ofHours(1));
    List<Step<?, ?>> steps =
        List.of(
            Step.named("plain").model(StubModels.createFailing()).model(plain),
            Step.named("json")
                .model(StubModels.createSucceeding("json", Answer.of(toJson("{'n': 1}")))),
            Step.named("tools").model(StubModels.createSucceeding("tools", call)),
            Step.named("reviewed-tools")
                .model(StubModels.createSucceeding("caller", call))
                .review(Step.Review.ALWAYS),
            Step.named("with-fallback")
                .model(StubModels.createFailing())
                .fallback(Fallback.to("Sorry")),
            Step.named("reviewed").model(plain).review(Step.Review.ALWAYS),
            Step.named("queued").model(rateLimited).retries(0).budget(Duration.ofMillis(200)));
    node = new TestNode(directory, List.of(), steps);
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void returnsUpstreamModelOfAcceptedAttempt() {
    TestResponse response =
        client.post(PATH + "?api-version=1", createChatBody("plain", "'n': 1")).assertStatus(200);

    assertThat(response.getTextAt("/model")).isEqualTo("gpt-x");
    assertThat(response.getTextAt("/choices/0/message/content")).isEqualTo("Hello");
    assertThat(response.getTextAt("/choices/0/finish_reason")).isEqualTo("stop");
    assertThat(response.getTextAt("/usage/total_tokens")).isEqualTo("11");
    assertThat(client.get("/v1/runs/" + response.getTextAt("/id")).getTextAt("/source"))
        .isEqualTo("plain");
  }

  @Test
  void reportsFallbackAsModelWhenRuleMatches() {
    TestResponse response = client.post(PATH, createChatBody("with-fallback")).assertStatus(200);

    assertThat(response.getTextAt("/model")).isEqualTo("fallback");
    assertThat(response.getTextAt("/choices/0/message/content")).isEqualTo("Sorry");
  }

  @Test
  void joinsLatestEqualRequestOnlyOnRetryWithSameToken() {
    String unmatchedRetry = submitChat(withRetryHeader(client));
    String first = submitChat(client.withHeader("x-stainless-retry-count", "0"));
    String second = submitChat(client);

    assertThat(List.of(unmatchedRetry, first, second)).doesNotHaveDuplicates();
    assertThat(submitChat(withRetryHeader(client))).isEqualTo(second);
    assertThat(submitChat(withRetryHeader(node.createClient(OPERATOR))))
        .isNotIn(unmatchedRetry, first, second);
  }

  @Test
  void joinsRunOfEarlierRetryOnlyWithHigherRetryCount() {
    String firstRunId = submitChat(withRetryHeader(client));
    String secondRunId = submitChat(withRetryHeader(client));

    assertThat(secondRunId).isNotEqualTo(firstRunId);
    assertThat(submitChat(client.withHeader("x-stainless-retry-count", "2")))
        .isEqualTo(secondRunId);
  }

  @Test
  void scopesIdempotencyKeyToToken() {
    TestHttpClient clientWithKey = client.withHeader("Idempotency-Key", prompt);
    String run = submitChat(clientWithKey);

    assertThat(submitChat(clientWithKey)).isEqualTo(run);
    assertThat(submitChat(node.createClient(OPERATOR).withHeader("Idempotency-Key", prompt)))
        .isNotEqualTo(run);
    assertNonRetryableError(
        clientWithKey.post(PATH, createChatBody("plain", "'seed': 1")), 400, "input");
  }

  @Test
  void enforcesResponseFormat() {
    String format = "'response_format': {'type': 'json_schema', 'json_schema': {'schema': %s}}";
    String object = "'response_format': {'type': 'json_object'}";

    TestResponse valid =
        client.post(PATH, createChatBody("json", String.format(format, "{'required': ['n']}")));
    assertThat(valid.getTextAt("/choices/0/message/content")).isEqualTo(toJson("{'n':1}"));
    assertNonRetryableError(
        client.post(PATH, createChatBody("json", String.format(format, "{'required': ['m']}"))),
        424,
        "m");
    assertNonRetryableError(
        client.post(PATH, createChatBody("json", String.format(format, "{'typ': 1}"))), 400, "typ");
    assertNonRetryableError(
        client.post(PATH, createChatBody("plain", object)), 424, "without output");
  }

  @Test
  void streamsContentThenUsage() {
    List<JsonNode> chunks = readStreamChunks("plain", "'stream_options': {'include_usage': true}");

    assertThat(chunks).hasSize(3);
    assertThat(chunks.get(0).at("/choices/0/delta/content").asText()).isEqualTo("Hello");
    assertThat(chunks.get(1).at("/choices/0/finish_reason").asText()).isEqualTo("stop");
    assertThat(chunks.get(2).at("/usage/prompt_tokens").asInt()).isEqualTo(9);
    assertThat(chunks.get(2).get("choices")).isEmpty();
  }

  @Test
  void omitsToolCallsFieldWhenRunHasNone() {
    assertThat(submitAndFetchRun("tools").path("tool_calls")).hasSize(1);
    assertThat(submitAndFetchRun("reviewed").has("tool_calls")).isFalse();
  }

  private JsonNode submitAndFetchRun(String step) {
    String id = client.post(PATH, createChatBody(step, TOOLS)).getHeader("x-request-id");
    return client.get("/v1/runs/" + id).assertStatus(200).parseJson();
  }

  @Test
  void returnsToolCalls() {
    JsonNode choice =
        client
            .post(PATH, createChatBody("tools", TOOLS))
            .assertStatus(200)
            .parseJson()
            .at("/choices/0");
    List<JsonNode> chunks = readStreamChunks("tools", TOOLS);

    assertThat(choice.at("/finish_reason").asText()).isEqualTo("tool_calls");
    assertThat(choice.at("/message/content").isNull()).isTrue();
    assertThat(choice.at("/message/tool_calls/0"))
        .isEqualTo(Json.parse(toJson("{" + TOOL_CALL + "}")));
    assertThat(chunks).hasSize(2);
    assertThat(chunks.get(0).at("/choices/0/delta/tool_calls/0"))
        .isEqualTo(Json.parse(toJson("{'index': 0, " + TOOL_CALL + "}")));
  }

  @Test
  void returnsReasoningBesideToolCallsEvenIfEmpty() {
    JsonNode completion = client.post(PATH, createChatBody("tools", TOOLS)).parseJson();

    assertThat(completion.at("/choices/0/message/reasoning_content").textValue()).isEmpty();
    assertThat(
            readStreamChunks("tools", TOOLS)
                .get(0)
                .at("/choices/0/delta/reasoning_content")
                .textValue())
        .isEmpty();
    assertThat(client.post(PATH, createChatBody("plain")).getBody())
        .doesNotContain("reasoning_content");
  }

  @Test
  void failsAttemptWhenToolCallDoesNotMatchTools() {
    TestResponse failed =
        client.post(PATH, createChatBody("tools", TOOLS.replace("{}", "{'required': ['id']}")));

    assertNonRetryableError(failed, 424, "$.id: is required");
    assertThat(
            client
                .get("/v1/runs/" + failed.getHeader("x-request-id"))
                .getFieldValues("attempts", "outcome"))
        .containsOnly("INVALID");
    assertNonRetryableError(
        client.post(PATH, createChatBody("tools")), 424, "not in the request's tools");
  }

  @Test
  void returnsToolCallWhenItsSchemaIsUnenforceable() {
    client
        .post(PATH, createChatBody("tools", TOOLS.replace("{}", "{'type': 'OBJECT'}")))
        .assertStatus(200);
  }

  @Test
  void releasesToolCallsWhenApprovedWithoutEdit() {
    TestHttpClient clientWithKey = client.withHeader("Idempotency-Key", prompt);
    String body = createChatBody("reviewed-tools", TOOLS);
    String runPath =
        "/v1/runs/" + clientWithKey.post(PATH, body).assertStatus(409).getHeader("x-request-id");
    assertThat(node.createClient(REVIEWER).get(runPath).parseJson().path("tool_calls")).hasSize(1);

    node.createClient(REVIEWER).post(runPath + "/approve", "{}").assertStatus(200);

    node.createClient(REVIEWER).post(runPath + "/approve", "{'output': ''}").assertStatus(409);
    assertThat(clientWithKey.post(PATH, body).getTextAt("/choices/0/finish_reason"))
        .isEqualTo("tool_calls");
  }

  @Test
  void deletesToolCallsWhenApprovedWithEdit() {
    TestHttpClient clientWithKey = client.withHeader("Idempotency-Key", prompt);
    String body = createChatBody("reviewed-tools", TOOLS);
    String runPath =
        "/v1/runs/" + clientWithKey.post(PATH, body).assertStatus(409).getHeader("x-request-id");

    TestResponse approved =
        node.createClient(REVIEWER)
            .post(runPath + "/approve", "{'output': 'No', 'by': 'ann'}")
            .assertStatus(200);

    TestResponse completion = clientWithKey.post(PATH, body).assertStatus(200);
    assertThat(completion.getTextAt("/choices/0/message/content")).isEqualTo("No");
    assertThat(approved.getBody() + completion.getBody() + client.get(runPath).getBody())
        .doesNotContain("tool_calls", "reasoning_content");
    assertThat(approved.getTextAt("/reviewed_by")).isEqualTo("ann");
    assertThat(approved.getTextAt("/reviewer_token")).isEqualTo("the-" + REVIEWER);
  }

  @Test
  void withholdsDraftUntilApproved() {
    TestHttpClient clientWithKey = client.withHeader("Idempotency-Key", prompt);
    TestResponse withheld = clientWithKey.post(PATH, createChatBody("reviewed"));
    assertNonRetryableError(withheld, 409, "approve");
    assertThat(withheld.getBody()).doesNotContain("Hello");

    String run = "/v1/runs/" + withheld.getHeader("x-request-id");
    node.createClient(REVIEWER).post(run + "/approve", "{'output': 'Edited'}").assertStatus(200);

    TestResponse released = clientWithKey.post(PATH, createChatBody("reviewed")).assertStatus(200);
    assertThat(released.getTextAt("/choices/0/message/content")).isEqualTo("Edited");
  }

  @Test
  void returnsRetryableErrorWhileRunIsQueued() {
    client.post(PATH, createChatBody("queued", "'user': 'takes the only call of this hour'"));

    TestResponse queued = client.post(PATH, createChatBody("queued")).assertStatus(503);
    TestResponse retried =
        withRetryHeader(client).post(PATH, createChatBody("queued")).assertStatus(503);

    assertThat(queued.getHeader("x-should-retry")).isEqualTo("true");
    assertThat(retried.getHeader("x-request-id")).isEqualTo(queued.getHeader("x-request-id"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'stream': 'yes'                            | stream must be true or false",
        "'response_format': {'type': 'xml'}         | response_format.type",
        "'response_format': {'type': 'json_schema'} | response_format.json_schema is required",
        "'logit_bias': {}                           | logit_bias cannot be used with model failing",
      })
  void rejectsInvalidOrUnsupportedField(String field, String cause) {
    assertNonRetryableError(client.post(PATH, createChatBody("plain", field)), 400, cause);
  }

  @Test
  void returnsErrorsInOpenAiFormat() {
    assertNonRetryableError(
        node.createAnonymousClient().post(PATH, createChatBody("plain")), 401, "token");
    assertNonRetryableError(client.post(PATH, "{"), 400, "not JSON");
    assertNonRetryableError(
        client.post(PATH, "{'model': 'plain', 'messages': []}"), 400, "messages");
    assertNonRetryableError(client.post(PATH, createChatBody("gpt-4")), 404, "no step gpt-4");
  }

  @Test
  void listsStepsAsModels() {
    assertThat(client.get("/v1/models").getFieldValues("data", "id")).startsWith("plain", "json");
    assertThat(client.get("/v1/models/json").getTextAt("/id")).isEqualTo("json");
  }

  private String createChatBody(String step, String... fields) {
    String extraFields = Stream.of(fields).map(field -> ", " + field).collect(Collectors.joining());
    return String.format(
        "{'model': '%s', 'messages': [{'role': 'user', 'content': '%s'}]%s}",
        step, prompt, extraFields);
  }

  private String submitChat(TestHttpClient baseClient) {
    return baseClient.post(PATH, createChatBody("plain")).assertStatus(200).getTextAt("/id");
  }

  private List<JsonNode> readStreamChunks(String step, String options) {
    String body =
        client
            .post(PATH, createChatBody(step, "'stream': true", options))
            .assertStatus(200)
            .getBody();
    assertThat(body).endsWith("\n\ndata: [DONE]\n\n");
    return body.lines()
        .filter(line -> line.startsWith("data: {"))
        .map(line -> Json.parse(line.substring("data: ".length())))
        .collect(Collectors.toList());
  }

  private static TestHttpClient withRetryHeader(TestHttpClient baseClient) {
    return baseClient.withHeader("x-stainless-retry-count", "1");
  }

  private static void assertNonRetryableError(TestResponse response, int status, String cause) {
    assertThat(response.assertStatus(status).getTextAt("/error/message")).contains(cause);
    assertThat(response.getHeader("x-should-retry")).isEqualTo("false");
  }
}
