package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a schema is sent to OpenAI, to Azure and to compatible servers. */
class OpenAiSchemaTest extends AbstractProviderTest {
  private static final String OPENAI_URL = "https://api.openai.com/v1";
  private static final String AZURE_URL = "https://a.openai.azure.com/openai/v1";
  private static final String SCHEMA_POINTER = "/response_format/json_schema/schema";

  /** llama.cpp closes an object that has "properties" and no "additionalProperties". */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'object'}",
        "{'type':['object','null'],'properties':{}}",
        "{'type':'object','additionalProperties':{}}",
        "{'type':'object','patternProperties':{'^x':{}},'additionalProperties':false}",
        "{'type':'object','properties':{'b':{'type':'string'}},'additionalProperties':true}",
        "{'type':'object','properties':{'b':{'type':'string'}},'required':['b','c']}"
      })
  void keepsNestedFreeFormObjectOpen(String objectSchema) {
    request.schema(createObjectSchema(1, parseJson(objectSchema)));

    JsonNode sentSchema = captureRequest(OPENAI).parseJson().at(SCHEMA_POINTER + "/properties/p0");

    assertThat(sentSchema.path("additionalProperties")).isEqualTo(parseJson("true"));
  }

  /** llama.cpp can compile the empty schema to a grammar that allows only objects. */
  @ParameterizedTest
  @ValueSource(strings = {"{}", "true", "{'type':'array'}", "{'$ref':'#'}"})
  void sendsUntypedValueToCompatibleServerInPromptOnly(String valueSchema) {
    JsonNode schema = createObjectSchema(1, parseJson(valueSchema));
    request.schema(schema);

    JsonNode body = captureRequest(OPENAI).parseJson();

    assertThat(body.has("response_format")).isFalse();
    assertThat(body.at("/messages/0/content").asText()).endsWith(schema.toString());
    assertThat(buildBody(OPENAI_URL).has("response_format")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'type':'string','description':'The city'}", "{'enum':['a','b']}"})
  void addsDescriptionsAndEnumsToPromptOfCompatibleServer(String valueSchema) {
    JsonNode schema = createObjectSchema(1, parseJson(valueSchema));
    request.schema(schema);

    JsonNode body = captureRequest(OPENAI).parseJson();

    assertThat(body.at("/messages/0/content").asText()).endsWith(schema.toString());
    assertThat(body.at("/response_format/json_schema/strict").asBoolean()).isTrue();
    assertThat(buildBody(OPENAI_URL).toString()).doesNotContain("JSON Schema");
    assertThat(buildBody(AZURE_URL).toString()).doesNotContain("JSON Schema");
  }

  @ParameterizedTest
  @CsvSource({"100, true", "101, false"})
  void disablesStrictAboveAzurePropertyLimit(int propertyCount, boolean expectedStrict) {
    request.schema(createObjectSchema(propertyCount, parseJson("{'type':'string'}")));

    assertThat(isStrict(AZURE_URL)).isEqualTo(expectedStrict);
    assertThat(isStrict(OPENAI_URL)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"5, true, true", "6, false, true", "10, false, true", "11, false, false"})
  void disablesStrictAboveDepthLimit(int depth, boolean strictOnAzure, boolean strictOnOpenAi) {
    JsonNode schema = parseJson("{'type':'string'}");
    for (int level = 0; level < depth; level++) {
      schema = createObjectSchema(1, schema);
    }
    request.schema(schema);

    assertThat(isStrict(AZURE_URL)).isEqualTo(strictOnAzure);
    assertThat(isStrict(OPENAI_URL)).isEqualTo(strictOnOpenAi);
  }

  @ParameterizedTest
  @CsvSource({"5, 200, 3, true", "7, 143, 3, false", "2, 1, 59998, true", "2, 1, 59999, false"})
  void disablesStrictAboveTotalEnumOrCharacterLimit(
      int enumCount, int valueCount, int valueLength, boolean expectedStrict) {
    ObjectNode enumSchema = Json.object();
    ArrayNode values = enumSchema.putArray("enum");
    for (int index = 0; index < valueCount; index++) {
      values.add(String.format("%0" + valueLength + "d", index));
    }
    request.schema(createObjectSchema(enumCount, enumSchema));

    assertThat(isStrict(OPENAI_URL)).isEqualTo(expectedStrict);
  }

  @Test
  void keepsEmptyClosedObjectStrict() {
    String emptyObject = "{'type':'object','additionalProperties':false}";
    request.schema(createObjectSchema(1, parseJson(emptyObject)));

    assertThat(isStrict(OPENAI_URL)).isTrue();
    assertThat(buildBody(OPENAI_URL).at(SCHEMA_POINTER + "/properties/p0/properties"))
        .isEqualTo(Json.object());
  }

  /** Builds the request body without sending it. */
  private JsonNode buildBody(String url) {
    return new OpenAiAdapter(settings.url(url).build()).buildBody(request.build());
  }

  private boolean isStrict(String url) {
    return buildBody(url).requiredAt("/response_format/json_schema/strict").booleanValue();
  }

  private static JsonNode createObjectSchema(int propertyCount, JsonNode propertySchema) {
    ObjectNode schema = Json.object().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.putArray("required");
    for (int index = 0; index < propertyCount; index++) {
      properties.set("p" + index, propertySchema);
      required.add("p" + index);
    }
    return schema;
  }
}
