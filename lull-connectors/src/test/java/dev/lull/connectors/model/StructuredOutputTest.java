package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StructuredOutputTest extends AbstractProviderTest {
  private static final Map<ProviderType, String> SCHEMA_POINTERS =
      Map.of(
          OPENAI, "/response_format/json_schema/schema",
          ANTHROPIC, "/output_config/format/schema",
          GEMINI, "/generationConfig/responseJsonSchema");
  private static final Map<ProviderType, String> SYSTEM_TEXT_POINTERS =
      Map.of(
          OPENAI, "/messages/0/content",
          ANTHROPIC, "/system",
          GEMINI, "/systemInstruction/parts/0/text");

  @Test
  void sendsSupportedSchemaInFieldAndRepeatsDescriptionsOnlyForCompatibleServer() {
    request.schema(
        parseJson(
            "{'title':'Triage','type':'object','required':['title'],'definitions':{'S':{'enum':['A']}},"
                + "'properties':{'title':{'description':'d','allOf':[{'$ref':'#/definitions/S'}]}}}"));

    SCHEMA_POINTERS.forEach(
        (type, field) -> {
          JsonNode body = captureRequest(type).parseJson();
          assertThat(body.at(field))
              .isEqualTo(
                  createObjectSchema("title", "{'type':'string','enum':['A'],'description':'d'}"));
          assertThat(body.toString().contains("JSON Schema")).isEqualTo(type == OPENAI);
        });
    assertThat(isStrict()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "OPENAI    | {'type':'string','minLength':1,'pattern':'^a'} | {'type':'string','pattern':'^a'}",
        "OPENAI    | {'type':'string','format':'uri'}               | {'type':'string'}",
        "OPENAI    | {'type':'number','minimum':0,'not':{'const':3}} | {'type':'number','minimum':0}",
        "OPENAI    | {'oneOf':[{'const':1},{'type':'null'}]} | {'anyOf':[{'type':'number','enum':[1]},{'type':'null'}]}",
        "ANTHROPIC | {'type':'number','minimum':0,'multipleOf':2}   | {'type':'number'}",
        "ANTHROPIC | {'type':'array','items':{'type':'string'},'minItems':2} | {'type':'array','items':{'type':'string'}}",
        "GEMINI    | {'type':'number','minimum':0,'multipleOf':2}   | {'type':'number','minimum':0}",
        "GEMINI    | {'type':'string','enum':[]}                    | {'type':'string'}",
        "GEMINI    | {'const':true}                                 | {'type':'boolean'}",
        "GEMINI    | {'type':'array','items':[{'type':'string'}]}   | {'type':'array','items':{}}",
        "GEMINI    | {'type':'object','patternProperties':{'a':{}},'additionalProperties':false} | {'type':'object','additionalProperties':true}",
        "GEMINI    | {'type':'array','items':{'$ref':'#'}}          | {'type':'array','items':{}}"
      })
  void addsSchemaToPromptWhenConversionIsLossy(
      ProviderType type, String propertySchema, String expected) {
    JsonNode schema = createObjectSchema("a", propertySchema);
    request.schema(schema);

    JsonNode body = captureRequest(type).parseJson();

    assertThat(body.at(SCHEMA_POINTERS.get(type))).isEqualTo(createObjectSchema("a", expected));
    assertThat(body.at(SYSTEM_TEXT_POINTERS.get(type)).asText()).endsWith(schema.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'object','additionalProperties':{'type':'string'}}",
        "{'type':'object','properties':{'b':{'type':'string'}},'required':['b','c']}",
        "{'type':'object','properties':{'b':{'type':'string'}},'minProperties':2}",
        "{'type':'object','properties':{'b':{'type':'string'}},'required':['b'],'$dynamicRef':'#c'}",
        "{'allOf':[{'type':'string'},{'minLength':1}]}",
        "{'type':'array'}",
        "{'$ref':'#'}",
        "{}",
        "true"
      })
  void disablesStrictModeForOpenSchema(String value) {
    JsonNode schema = createObjectSchema("a", value);
    request.schema(schema);

    assertThat(isStrict()).isFalse();
    JsonNode anthropic = captureRequest(ANTHROPIC).parseJson();
    assertThat(anthropic.has("output_config")).isFalse();
    assertThat(anthropic.path("system").asText()).endsWith(schema.toString());
  }

  @Test
  void disablesOnlyOpenAiStrictModeForOptionalProperty() {
    request.schema(parseJson("{'type':'object','properties':{'a':{'type':'string'}}}"));

    assertThat(isStrict()).isFalse();
    assertThat(captureRequest(ANTHROPIC).parseJson().has("output_config")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'type':'array','items':{'type':'string'}}", "{'enum':['yes','no']}"})
  void sendsNonObjectSchemaInPrompt(String root) {
    request.schema(parseJson(root));

    assertOnlyInPrompt(OPENAI, parseJson(root));
    assertOnlyInPrompt(ANTHROPIC, parseJson(root));
    assertThat(captureRequest(GEMINI).parseJson().at(SCHEMA_POINTERS.get(GEMINI)).has("type"))
        .isTrue();
  }

  @Test
  void usesJsonModeForFreeFormObject() {
    request.schema(parseJson("{'type':'object'}"));

    JsonNode body = captureRequest(OPENAI).parseJson();

    assertThat(body.path("response_format")).isEqualTo(parseJson("{'type':'json_object'}"));
    assertThat(body.at(SYSTEM_TEXT_POINTERS.get(OPENAI)).asText()).contains("JSON");
  }

  @Test
  void omitsBoundsForAzure() {
    settings.url(server.getUrl() + "/openai/deployments/d?api-version=1");
    request.schema(createObjectSchema("a", "{'type':'number','minimum':0}"));

    assertThat(captureRequest(OPENAI).parseJson().at(SCHEMA_POINTERS.get(OPENAI)))
        .isEqualTo(createObjectSchema("a", "{'type':'number'}"));
  }

  @Test
  void sendsSchemaInPromptWhenStructuredOutputIsDisabled() {
    JsonNode schema = createObjectSchema("a", "{'type':'string'}");
    settings.structuredOutput(false);
    request.schema(schema);

    SCHEMA_POINTERS.keySet().forEach(type -> assertOnlyInPrompt(type, schema));
  }

  @Test
  void doesNotResolvePointerOfEmbeddedResourceAgainstRoot() {
    request.schema(
        parseJson(
            "{'$defs':{'v':{'type':'number'}},'type':'array','items':"
                + "{'$id':'item','$defs':{'v':{'type':'string'}},'$ref':'#/$defs/v'}}"));

    assertThat(captureRequest(GEMINI).parseJson().at(SCHEMA_POINTERS.get(GEMINI) + "/items"))
        .isEqualTo(Json.object());
  }

  @Test
  void limitsExponentialReferenceExpansion() {
    ObjectNode schema = Json.object().put("$ref", "#/$defs/0");
    ObjectNode levels = schema.putObject("$defs");
    for (int level = 0; level < 60; level++) {
      String next = "{'$ref':'#/$defs/" + (level + 1) + "'}";
      levels.set("" + level, parseJson("{'properties':{'a':" + next + ",'b':" + next + "}}"));
    }
    request.schema(schema);

    assertThat(captureRequest(OPENAI).getBody().length).isLessThan(100_000);
  }

  private void assertOnlyInPrompt(ProviderType type, JsonNode schema) {
    JsonNode body = captureRequest(type).parseJson();
    assertThat(body.at(SCHEMA_POINTERS.get(type)).isMissingNode()).isTrue();
    assertThat(body.at(SYSTEM_TEXT_POINTERS.get(type)).asText()).endsWith(schema.toString());
  }

  private boolean isStrict() {
    return captureRequest(OPENAI)
        .parseJson()
        .at("/response_format/json_schema/strict")
        .booleanValue();
  }

  private static JsonNode createObjectSchema(String name, String schema) {
    String template =
        "{'type':'object','properties':{'%s':%s},'required':['%1$s'],'additionalProperties':false}";
    return parseJson(String.format(template, name, schema));
  }
}
