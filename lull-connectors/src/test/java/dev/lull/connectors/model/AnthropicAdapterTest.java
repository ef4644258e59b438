package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls a stub that enforces the request constraints of Anthropic's API. */
class AnthropicAdapterTest extends AbstractProviderTest {
  private static final Set<String> MODELS_WITHOUT_SAMPLING =
      Set.of("claude-opus-4-7", "claude-sonnet-5", "gateway-alias");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "claude-sonnet-4-5        | {} | {'temperature':0.2,'top_p':0.9} | {'temperature':0.2}",
        "claude-opus-4-1-20250805 | {} | {'top_p':0.9}                   | {'top_p':0.9}",
        "claude-sonnet-4-20250514 | {} | {'temperature':1.5}             | {'temperature':1}",
        "claude-3-haiku-20240307  | {} | {'temperature':0}               | {'temperature':0}",
        "claude-opus-4-7          | {} | {'temperature':0.2,'top_p':0.9} | {}",
        "claude-sonnet-5          | {} | {'top_p':0.9}                   | {}",
        "gateway-alias            | {} | {'temperature':0.2}             | {}",
        "claude-sonnet-4-5        | {'top_p':0.5} | {'temperature':0.2}  | {'top_p':0.5}",
        "claude-sonnet-4-5        | {'thinking':{'type':'enabled','budget_tokens':2000}} | {'temperature':0} | {}"
      })
  void sendsOnlySamplingFieldsThatModelAccepts(
      String model, String params, String chatRequest, String expectedFields) {
    settings.model(model).params(parseJson(params));
    request.chat(true).input(parseJson(chatRequest));

    assertThat(sendAcceptedRequest().retain("temperature", "top_p"))
        .isEqualTo(parseJson(expectedFields));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "claude-sonnet-5         | {}                                   | {}                 | 16000",
        "claude-3-haiku-20240307 | {}                                   | {}                 | 4096",
        "claude-3-7-sonnet       | {'thinking':{'budget_tokens':8000}}  | {}                 | 16000",
        "claude-sonnet-4-5       | {'thinking':{'budget_tokens':20000}} | {}                 | 24096",
        "claude-sonnet-4-5       | {'thinking':{'budget_tokens':2000}}  | {'max_tokens':50}  | 2050",
        "claude-sonnet-4-5       | {}                                   | {'max_tokens':50}  | 50",
        "claude-sonnet-4-5       | {'max_tokens':100}                   | {'max_tokens':50}  | 100"
      })
  void setsMaxTokensAboveThinkingBudget(
      String model, String params, String chatRequest, int expectedMaxTokens) {
    settings.model(model).params(parseJson(params));
    request.chat(true).input(parseJson(chatRequest));

    assertThat(sendAcceptedRequest().path("max_tokens").asInt()).isEqualTo(expectedMaxTokens);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'enum':['low',null]} | {'anyOf':[{'type':'null'},{'type':'string','enum':['low']}]}",
        "{'type':['string','null'],'enum':['low',null],'description':'d'} | {'description':'d','anyOf':[{'type':'string','enum':['low']},{'type':'null'}]}",
        "{'type':['string','null'],'enum':['low']} | {'anyOf':[{'type':'string','enum':['low']}]}",
        "{'type':['integer','string'],'enum':[1,'a']} | {'anyOf':[{'type':'integer','enum':[1]},{'type':'string','enum':['a']}]}",
        "{'type':['string','null']} | {'type':['string','null']}"
      })
  void splitsEnumWithTypeListIntoAnyOf(String itemSchema, String expectedItemSchema) {
    request.schema(parseJson("{'properties':{'a':{'type':'array','items':" + itemSchema + "}}}"));

    assertThat(sendAcceptedRequest().at("/output_config/format/schema/properties/a/items"))
        .isEqualTo(parseJson(expectedItemSchema));
  }

  private ObjectNode sendAcceptedRequest() {
    server.setHandler(AnthropicAdapterTest::validateRequest);
    awaitResult(callProvider(ANTHROPIC));
    return (ObjectNode) server.awaitRequest(0).parseJson();
  }

  private static StubResponse validateRequest(RecordedRequest recorded) {
    JsonNode body = recorded.parseJson();
    String model = body.path("model").asText();
    int maxTokens = body.path("max_tokens").asInt();
    if (body.has("temperature") && body.has("top_p")) {
      return createBadRequest("`temperature` and `top_p` cannot both be specified for this model.");
    }
    boolean rejectsSampling = MODELS_WITHOUT_SAMPLING.contains(model) || body.has("thinking");
    if (rejectsSampling && (body.has("temperature") || body.has("top_p"))) {
      return createBadRequest("`temperature` and `top_p` are not supported for this model.");
    }
    if (body.path("temperature").asDouble() > 1) {
      return createBadRequest("temperature: range: 0..1");
    }
    if (maxTokens <= body.at("/thinking/budget_tokens").asInt()) {
      return createBadRequest("`max_tokens` must be greater than `thinking.budget_tokens`.");
    }
    if (model.startsWith("claude-3-haiku") && maxTokens > 4096) {
      return createBadRequest("max_tokens: " + maxTokens + " > 4096");
    }
    if (body.findParents("enum").stream().anyMatch(schema -> schema.path("type").isArray())) {
      return createBadRequest("Invalid schema: Enum value does not match declared type");
    }
    return ProviderResponses.createAnswer(ANTHROPIC, "Hello");
  }

  private static StubResponse createBadRequest(String message) {
    return ProviderResponses.createAnthropicError(400, "invalid_request_error", message);
  }
}
