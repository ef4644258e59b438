package dev.lull.internal.schema;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.util.JsonFixtures.compileSchema;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaReferenceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'$ref':'#one','$defs':{'a':{'$anchor':'one','const':1}}}",
        "{'$ref':'#one','definitions':{'a':{'$id':'#one','const':1}}}",
        "{'$ref':'#one','then':{'$anchor':'one','const':1}}",
        "{'$ref':'#one','$defs':{'a':{'$id':'a','$anchor':'one'},'b':{'$anchor':'one','const':1}}}",
        "{'$ref':'a#one','$defs':{'a':{'$id':'a','$anchor':'one','const':1},'b':{'$anchor':'one'}}}",
        "{'$ref':'#/$defs/a','$defs':{'a':{'$id':'a','$ref':'#/$defs/b','$defs':{'b':{'const':1}}},'b':{}}}",
        "{'$id':'https://example.com/x/root','$ref':'../y/a','$defs':{'a':{'$id':'/y/a','const':1}}}",
        "{'$id':'urn:example:root','$ref':'urn:example:root#/$defs/a','$defs':{'a':{'const':1}}}",
        "{'$id':'Order form','$ref':'List<A>','$defs':{'a':{'$id':'List<A>','const':1}}}",
        "{'$ref':'A','$defs':{'a':{'$id':'A','const':1},'copy':{'$id':'A','const':1}}}",
        "{'$dynamicRef':'#one','$defs':{'a':{'$dynamicAnchor':'one','$anchor':'one','const':1}}}",
        "{'$ref':'a','$defs':{'a':{'$id':'a','$dynamicRef':'#t','$defs':{'t':{'$dynamicAnchor':'t'}}},'t':{'$dynamicAnchor':'t','const':1}}}"
      })
  void resolvesReferenceWithinDocument(String source) {
    assertThat(compileSchema(source).validate(parseJson("1"))).isEmpty();
    assertThat(compileSchema(source).validate(parseJson("2")))
        .containsExactly("$: must be 1, not 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'$ref':'#one'}|does not exist",
        "{'$ref':'#one','const':{'$anchor':'one'}}|does not exist",
        "{'$ref':'#one','$defs':{'a':{'$anchor':'one'},'b':{'$anchor':'one','const':1}}}|more than once",
        "{'$ref':'A','$defs':{'a':{'$id':'A'},'b':{'$id':'A','const':1}}}|more than once",
        "{'$id':'https://example.com/root','$ref':'other'}|remote references are not fetched",
        "{'$anchor':'self','$ref':'#self'}|refers to itself",
        "{'$dynamicRef':'a#t','$defs':{'a':{'$id':'a','$dynamicAnchor':'t'},'b':{'$id':'b','$dynamicAnchor':'t'}}}|depends on the evaluation path"
      })
  void rejectsReferenceWithoutUniqueTarget(String source, String expectedMessage) {
    assertRejected(() -> compileSchema(source)).hasMessageContaining(expectedMessage);
  }

  @Test
  void rejectsIdentifiersPastTheirLimits() {
    ObjectNode source = Json.object();
    for (int i = 0; i < 1000; i++) {
      source.withArray("allOf").addObject().put("$id", "type" + i);
    }

    assertRejected(() -> JsonSchema.compile(source)).hasMessageContaining("more than 1000");
    assertRejected(() -> JsonSchema.compile(Json.object().put("$id", "x".repeat(2001))))
        .hasMessageContaining("2000 characters");
  }
}
