package dev.lull.internal.schema;

import static dev.lull.internal.util.JsonFixtures.compileSchema;
import static dev.lull.internal.util.JsonFixtures.createNestedObject;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.lull.Json;
import dev.lull.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnevaluatedKeywordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'properties':{'a':{}}|{'a':1}|{'a':1,'b':1}|$.b",
        "'patternProperties':{'^a':{}}|{'ab':1}|{'b':1}|$.b",
        "'allOf':[{'properties':{'a':{}}}]|{'a':1}|{'b':1}|$.b",
        "'anyOf':[{'properties':{'a':{}}},{'properties':{'b':{'const':1}}}]|{'a':1,'b':1}|{'a':1,'b':2}|$.b",
        "'oneOf':[{'required':['a'],'properties':{'a':{}}},{'required':['c'],'properties':{'b':{}}}]|{'a':1}|{'a':1,'b':1}|$.b",
        "'if':{'properties':{'a':{'const':1}}}|{'a':1}|{'a':2}|$.a",
        "'not':{'not':{'properties':{'a':{}}}}|{}|{'a':1}|$.a",
        "'dependentSchemas':{'a':{'properties':{'a':{},'b':{}}}}|{'a':1,'b':1}|{'b':1}|$.b",
        "'properties':{'a':{'properties':{'x':{},'b':{}}}}|{'a':{'b':1}}|{'a':{'x':1,'b':1},'b':1}|$.b",
        "'propertyNames':{'const':'a'}|{}|{'a':1}|$.a",
        "'$ref':'#/$defs/A','$defs':{'A':{'properties':{'a':{}}}}|{'a':{}}|{'a':{},'b':1}|$.b",
        "'prefixItems':[{}]|[1]|[1,2]|$[1]",
        "'allOf':[{'items':[{},{}]}]|[1,2]|[1,2,3]|$[2]",
        "'contains':{'const':1}|[1,1]|[1,2,1]|$[1]",
        "'anyOf':[{'items':{'const':1}},true]|[1]|[2]|$[0]"
      })
  void rejectsMemberThatNoPassingSubschemaEvaluated(
      String keywords, String valid, String invalid, String expectedPath) {
    JsonSchema schema =
        compileSchema("{'unevaluatedProperties':false,'unevaluatedItems':false," + keywords + "}");

    assertThat(schema.validate(parseJson(valid))).isEmpty();
    assertThat(schema.validate(parseJson(invalid)))
        .containsExactly(expectedPath + ": is not allowed");
  }

  @Test
  void ignoresMembersEvaluatedByParentOrSibling() {
    JsonSchema schema =
        compileSchema(
            "{'properties':{'a':{}},'allOf':[{'properties':{'a':{}}},{'unevaluatedProperties':false}]}");

    assertThat(schema.validate(parseJson("{'a':1}"))).containsExactly("$.a: is not allowed");
  }

  @Test
  void reportsOnlyTheCauseWhenDeclaredPropertyIsInvalid() {
    JsonSchema schema =
        compileSchema(
            "{'allOf':[{'properties':{'a':{'const':1},'b':{}}}],'unevaluatedProperties':false}");

    assertThat(schema.validate(parseJson("{'a':2,'b':1}")))
        .containsExactly("$.a: must be 1, not 2");
  }

  @Test
  void tracksMembersWhenReferenceResultIsAlreadyCached() {
    JsonSchema schema =
        compileSchema(
            "{'$defs':{'A':{'properties':{'a':{}}},'B':{'$ref':'#/$defs/A','unevaluatedProperties':false}},"
                + "'allOf':[{'$ref':'#/$defs/A'},{'$ref':'#/$defs/B'},{'$ref':'#/$defs/A','unevaluatedProperties':false}]}");

    assertThat(schema.validate(parseJson("{'a':{}}"))).isEmpty();
  }

  @Test
  void validatesRecursiveUnionAtMaximumDepthWithinStepLimit() {
    String branch = "{'properties':{'not':{'$ref':'#'}}}";
    JsonSchema schema =
        compileSchema("{'anyOf':[" + branch + "," + branch + "],'unevaluatedProperties':false}");

    assertThat(schema.validate(createNestedObject(Limits.JSON_DEPTH))).isEmpty();
  }

  @Test
  void validatesLargeArrayWithinStepLimit() {
    ArrayNode rows = Json.object().arrayNode();
    for (int i = 0; i < 100_000; i++) {
      rows.addObject().put("id", i);
    }
    JsonSchema schema =
        compileSchema(
            "{'unevaluatedItems':{'allOf':[{'properties':{'id':{}}}],'unevaluatedProperties':false}}");

    assertThat(schema.validate(rows)).isEmpty();
  }
}
