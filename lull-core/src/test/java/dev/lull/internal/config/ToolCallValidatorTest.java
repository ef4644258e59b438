package dev.lull.internal.config;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.config.ToolCallValidator.validateCalls;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolCallValidatorTest {
  private static final JsonNode TOOLS =
      parseJson(
          "[{'type':'function','function':{'name':'refund','parameters':"
              + "{'required':['id'],'vendorHint':1,'properties':{'id':{'type':'integer','format':'order'}}}}},"
              + "{'type':'function','function':{'name':'ping'}},"
              + "{'type':'function','function':{'name':'remote','parameters':{'$ref':'other.json'}}},"
              + "{'type':'custom','custom':{'name':'sql'}},"
              + "{'type':'builtin_function','function':{'name':'$search'}},"
              + "{'type':'web_search','web_search':{}}]");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"refund|{ 'id': 1.0 }", "ping|{}", "remote|{'any':1}"})
  void returnsValidCallUnchanged(String name, String arguments) {
    JsonNode calls = createCalls(name, arguments);

    assertThat(validateCalls(calls, TOOLS)).isEqualTo(calls);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'type':'custom','custom':{'name':'sql','input':'SELECT 1'}}]",
        "[{'type':'builtin_function','function':{'name':'$search','arguments':'text'}}]",
        "[{'type':'web_search','web_search':{}}]",
        "[{'function':{'name':'refund','arguments':{'id':1}}}]"
      })
  void acceptsOtherProvidersCallFormats(String calls) {
    assertThat(validateCalls(parseJson(calls), TOOLS)).isEqualTo(parseJson(calls));
  }

  @Test
  void replacesEmptyArgumentsWithEmptyObject() {
    assertThat(validateCalls(createCalls("ping", ""), TOOLS)).isEqualTo(createCalls("ping", "{}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "refnd|{}|not in the request's tools (did you mean \"refund\"?)",
        "refund|{'id':'1'}|$.id: must be of type integer",
        "refund|``|$.id: is required",
        "refund|{'id':1|are not JSON",
        "refund|{'id':'x','id':1}|are not JSON",
        "remote|[]|are not a JSON object"
      })
  void rejectsInvalidCallAfterValidOne(String name, String arguments, String expectedMessage) {
    JsonNode calls = createCalls("ping", "{}").addAll(createCalls(name, arguments));

    assertRejected(() -> validateCalls(calls, TOOLS))
        .hasMessageContainingAll("tool_calls[1]", expectedMessage);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "[1]", "[{}]", "[{'type':'custom','custom':{'name':'refund'}}]"})
  void rejectsMalformedCalls(String calls) {
    assertRejected(() -> validateCalls(parseJson(calls), TOOLS)).hasMessageContaining("tool_calls");
  }

  @Test
  void rejectsCallWhenRequestHasNoTools() {
    assertRejected(() -> validateCalls(createCalls("ping", "{}"), MissingNode.getInstance()))
        .hasMessageContaining("not in the request's tools");
  }

  private static ArrayNode createCalls(String name, String arguments) {
    ArrayNode calls = Json.object().arrayNode();
    calls
        .addObject()
        .put("type", "function")
        .putObject("function")
        .put("name", name)
        .put("arguments", arguments.replace('\'', '"'));
    return calls;
  }
}
