package dev.lull.internal.schema;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.util.JsonFixtures.compileSchema;
import static dev.lull.internal.util.JsonFixtures.createNestedObject;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Limits;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaLimitTest {
  @Test
  void limitsErrorCountAndLength() {
    ObjectNode value = Json.object();
    IntStream.range(0, 500).forEach(i -> value.put(i + "k".repeat(5000), "v\n".repeat(5000)));

    assertThat(compileSchema("{'additionalProperties':{'type':'null'}}").validate(value))
        .hasSize(20)
        .allSatisfy(line -> assertThat(line).hasSizeLessThan(510).hasLineCount(1));
  }

  @Test
  void rejectsSchemaAndValuePastDepthLimit() {
    assertRejected(() -> JsonSchema.compile(createNestedObject(100_000)))
        .hasMessageContaining("nested deeper");
    assertThat(compileSchema("{}").validate(createNestedObject(100_000)))
        .singleElement()
        .asString()
        .contains("nested deeper");
  }

  @Test
  void validatesRecursiveUnionAtMaximumDepth() {
    JsonSchema schema =
        compileSchema(
            "{'anyOf':[{'properties':{'not':{'$ref':'#'}},'required':['a']},"
                + "{'properties':{'not':{'$ref':'#'}}}]}");

    assertThat(schema.validate(createNestedObject(Limits.JSON_DEPTH))).isEmpty();
  }

  @Test
  void reportsLongReferenceChainWithoutStackOverflow() {
    assertThat(compileReferenceChain(5000, "{'$ref':'NEXT'}").validate(parseJson("1")))
        .singleElement()
        .asString()
        .contains("nested schemas");
  }

  @Test
  void stopsExponentialReferencesAtStepLimit() {
    assertThat(
            compileReferenceChain(60, "{'allOf':[{'$ref':'NEXT'},{'$ref':'NEXT'}]}")
                .validate(parseJson("1")))
        .singleElement()
        .asString()
        .contains("limit of 200000000 steps");
  }

  @Test
  void validatesLargeValueWithinStepLimit() {
    ArrayNode rows = Json.object().arrayNode();
    IntStream.range(0, 100_000)
        .forEach(i -> rows.addObject().put("id", i).put("on", "2022-06-01").putArray("t"));
    JsonSchema schema =
        compileSchema(
            "{'uniqueItems':true,'items':{'$ref':'#/$defs/Row'},'$defs':{'Row':{'properties':{"
                + "'id':{'type':'integer'},'on':{'format':'date'}}}}}");

    assertThat(schema.validate(rows)).isEmpty();
  }

  @Test
  void ignoresSourceMutationAfterCompilation() {
    JsonNode source = parseJson("{'properties':{},'additionalProperties':false}");
    JsonSchema schema = JsonSchema.compile(source);
    ((ObjectNode) source.get("properties")).put("a", true);

    assertThat(schema.validate(parseJson("{'a':1}"))).hasSize(1);
  }

  @Test
  void rejectsNanAsNumber() {
    assertThat(
            compileSchema("{'type':'number','minimum':0}").validate(DoubleNode.valueOf(Double.NaN)))
        .hasSize(2);
  }

  private static JsonSchema compileReferenceChain(int length, String link) {
    StringJoiner links = new StringJoiner(",", "{'$ref':'#/$defs/0','$defs':{", "}}");
    for (int i = 0; i < length; i++) {
      links.add("'" + i + "':" + link.replace("NEXT", "#/$defs/" + (i + 1)));
    }
    return compileSchema(links.add("'" + length + "':true").toString());
  }
}
