package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.ToolDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolSchemasTest extends AbstractProviderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{} | {}",
        "{'$schema':'http://json-schema.org/draft-07/schema#'} | {}",
        "{'properties':{'a':{'type':['array','null']}}} | {'a':{'type':['array','null'],'items':{}}}",
        "{'properties':{'a':{'anyOf':[{'type':'array','items':[{'type':'array'}]}]}}}"
            + " | {'a':{'anyOf':[{'type':'array','prefixItems':[{'type':'array','items':{}}],'items':{}}]}}",
        "{'properties':{'items':{'default':{'type':'array'},'minLength':1}}}"
            + " | {'items':{'default':{'type':'array'},'minLength':1}}"
      })
  void rewritesOnlyRejectedForms(String schema, String expectedProperties) {
    JsonNode original = parseJson(schema);

    JsonNode declaration =
        ToolSchemas.buildDeclaration(ToolDefinition.of("f", "", original), "parameters");

    assertThat(declaration)
        .isEqualTo(
            parseJson(
                "{'name':'f','parameters':{'type':'object','properties':"
                    + expectedProperties
                    + "}}"));
    assertThat(original).isEqualTo(parseJson(schema));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'oneOf':[{'properties':{'a':{'const':1}}},{'properties':{'a':{'const':2},'b':{}}}]}",
        "{'$ref':'#/$defs/x','$defs':{'x':{'properties':{'a':{},'b':{}}}}}",
        "{'properties':{'a':{}},'allOf':[{'$ref':'#/$defs/x'}],'$defs':{'x':{'properties':{'b':{}}}}}"
      })
  void movesRootCombinatorsToDescription(String schema) {
    JsonNode declaration =
        ToolSchemas.buildDeclaration(
            ToolDefinition.of("f", "Finds.", parseJson(schema)), "parameters");

    assertThat(declaration.path("parameters").fieldNames())
        .toIterable()
        .isSubsetOf("type", "properties", "$defs");
    assertThat(declaration.at("/parameters/properties")).isEqualTo(parseJson("{'a':{},'b':{}}"));
    assertThat(declaration.path("description").asText())
        .startsWith("Finds.")
        .endsWith(parseJson(schema).toString());
  }

  @Test
  void movesPropertyThatAnthropicRejectsToDescription() {
    JsonNode schema =
        parseJson(
            "{'properties':{'$filter':{},'top':{}},'required':['$filter'],'additionalProperties':false}");
    request.tools(List.of(ToolDefinition.of("f", "", schema)));

    JsonNode tool = captureRequest(ANTHROPIC).parseJson().at("/tools/0");

    assertThat(tool.path("input_schema"))
        .isEqualTo(parseJson("{'type':'object','properties':{'top':{}}}"));
    assertThat(tool.path("description").asText()).endsWith(schema.toString());
  }
}
