package dev.lull.internal.schema;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.util.JsonFixtures.compileSchema;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaKeywordTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'type':'integer'}|1.0|1.5|$: must be of type integer, not 1.5",
        "{'type':['string','null']}|null|[]|$: must be of type string or null, not an array",
        "{'type':'string','nullable':true}|null|1|$: must be of type string, not 1",
        "{'enum':[1,'a']}|1.00|'1'|$: must be one of 1, 'a', not '1'",
        "{'const':{'a':1,'b':2}}|{'b':2.0,'a':1}|{}|$: must be {'a':1,'b':2}, not an object",
        "{'minimum':0}|0|-1e-400|$: must be at least 0, not -1e-400",
        "{'maximum':0.1}|0.10|0.10000000000000000001|$: must be at most 0.1, not 0.10000000000000000001",
        "{'exclusiveMinimum':0}|1|0.0|$: must be more than 0, not 0.0",
        "{'maximum':5,'exclusiveMaximum':true}|4|5|$: must be less than 5, not 5",
        "{'multipleOf':0.01}|19.99|19.999|$: must be a multiple of 0.01, not 19.999",
        "{'maxLength':1}|'😀'|'ab'|$: must have at most 1 character, not 2",
        "{'minLength':2}|7|'😀'|$: must have at least 2 characters, not 1",
        "{'pattern':'b+'}|'abc'|'ac'|$: must match the pattern b+, not 'ac'",
        "{'pattern':'^\\\\p{Letter}$'}|'π'|'1'|$: must match the pattern ^\\p{Letter}$, not '1'",
        "{'items':{'enum':[]}}|[]|[1]|$[0]: is not allowed, since 'enum' is empty",
        "{'minItems':1}|[0]|[]|$: must have at least 1 item, not 0",
        "{'uniqueItems':true}|[1,'1',[1]]|[1,1.0]|$[1]: must not repeat item 0",
        "{'items':{'minimum':1}}|[1]|[1,0]|$[1]: must be at least 1, not 0",
        "{'prefixItems':[{'const':1}]}|[1,2]|[2]|$[0]: must be 1, not 2",
        "{'prefixItems':[{}],'items':false}|[1]|[1,2]|$[1]: is not allowed",
        "{'items':[{}],'additionalItems':false}|[1]|[1,2]|$[1]: is not allowed",
        "{'contains':{'const':1},'minContains':2}|[1,1]|[1,2]|$: must have at least 2 items matching 'contains', not 1",
        "{'contains':{},'maxContains':1}|[1]|[1,2]|$: must have at most 1 item matching 'contains', not 2",
        "{'required':['a']}|{'a':null}|{}|$.a: is required",
        "{'maxProperties':0}|{}|{'a':1}|$: must have at most 0 properties, not 1",
        "{'properties':{'type':{'const':1}}}|{'type':1}|{'type':2}|$.type: must be 1, not 2",
        "{'additionalProperties':false}|{}|{'#a b':1}|$['#a b']: is not allowed",
        "{'patternProperties':{'^n':{'const':1}},'additionalProperties':false}|{'n':1}|{'n':2}|$.n: must be 1, not 2",
        "{'propertyNames':{'const':'a'}}|{'a':1}|{'b':1}|$.b: its name must be 'a', not 'b'",
        "{'dependentRequired':{'a':['b']}}|{}|{'a':1}|$.b: is required along with 'a'",
        "{'dependencies':{'a':{'required':['b']}}}|{}|{'a':1}|$.b: is required",
        "{'allOf':[{'minimum':1},{'maximum':2}]}|2|3|$: must be at most 2, not 3",
        "{'anyOf':[{'minimum':1},{'type':'null'}]}|null|0|$: must be at least 1, not 0",
        "{'anyOf':[{'const':1},{'const':2}]}|2|3|$: matches no alternative: must be 1, not 3; or must be 2, not 3",
        "{'oneOf':[{'minimum':1},{'minimum':2}]}|1|2|$: must match exactly one alternative, not 2",
        "{'not':{'const':1}}|2|1|$: must not match the schema at #/not",
        "{'if':{'minimum':0},'then':{'const':1},'else':{'const':-1}}|-1|2|$: must be 1, not 2",
        "{'$ref':'#/$defs/a%20~1b','$defs':{'a /b':{'const':1}}}|1|2|$: must be 1, not 2",
        "{'$ref':'#/$defs/a','$defs':{'a':{}},'const':1}|1|2|$: must be 1, not 2"
      })
  void acceptsValidAndReportsInvalidValue(
      String schema, String valid, String invalid, String expectedError) {
    assertThat(compileSchema(schema).validate(parseJson(valid))).isEmpty();
    assertThat(compileSchema(schema).validate(parseJson(invalid)))
        .containsExactly(expectedError.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource({
    "date,2024-02-29,2023-02-29",
    "date,2000-02-29,1900-02-29",
    "time,09:30:00,24:00:00",
    "date-time,2022-06-01T09:30:00.5+02:00,2022-06-01T09:30:00",
    "duration,P1DT2.5S,P1DT",
    "email,a.b+c@example.com,a..b@example.com",
    "hostname,a-b.example,-a.example",
    "ipv4,192.0.2.1,192.0.2.256",
    "ipv6,2001:db8::192.0.2.1,1::2::3",
    "uri,https://example.com/a%20b,example.com/a",
    "uri-reference,../a,a b",
    "uuid4,3f2b8c1e-9d4a-4b6f-8a1c-2e5d7f9b0c3a,3f2b8c1e-9d4a-1b6f-8a1c-2e5d7f9b0c3a"
  })
  void enforcesFormats(String format, String valid, String invalid) {
    JsonSchema schema = JsonSchema.compile(Json.object().put("format", format));

    assertThat(schema.validate(TextNode.valueOf(valid))).isEmpty();
    assertThat(schema.validate(TextNode.valueOf(invalid)))
        .singleElement()
        .asString()
        .contains("must have the format " + format);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[]|schema at #: must be an object or a boolean",
        "{'properties':{'a':{'minimun':1}}}|at #/properties/a: 'minimun' is not a keyword (did you mean 'minimum'?)",
        "{'$defs':{'unused':{'max_length':1}}}|did you mean 'maxLength'?",
        "{'$recursiveRef':'#'}|is not supported",
        "{'type':'strng'}|did you mean 'string'?",
        "{'type':[]}|'type' must be",
        "{'format':'datetime'}|did you mean 'date-time'?",
        "{'required':true}|'required' must be a list of names",
        "{'required':[1]}|must list strings",
        "{'minLength':-1}|must be a non-negative integer",
        "{'minimum':'1'}|must be a number",
        "{'multipleOf':0}|must be more than 0",
        "{'enum':1}|must be a list of values",
        "{'anyOf':[]}|at least one schema",
        "{'properties':{'a':'string'}}|at #/properties/a: must be an object",
        "{'then':{'typo':1}}|at #/then",
        "{'minContains':-1}|must be a non-negative integer",
        "{'pattern':'('}|'pattern' cannot use '('",
        "{'$schema':'https://example.com/mine'}|the URI of a draft",
        "{'$ref':'https://example.com/a.json'}|remote references are not fetched",
        "{'$ref':'file:a.json'}|remote references are not fetched",
        "{'$ref':'#/$defs/a'}|does not exist",
        "{'$ref':'#/%'}|malformed % escape",
        "{'$ref':'#/default','default':{'typo':1}}|at #/default",
        "{'$ref':'#'}|refers to itself",
        "{'$defs':{'a':{'anyOf':[{'$ref':'#/$defs/b'}]},'b':{'not':{'$ref':'#/$defs/a'}}}}|refers to itself"
      })
  void rejectsMalformedSchemaAtCompilation(String schema, String expectedMessage) {
    assertRejected(() -> compileSchema(schema))
        .hasMessageContaining(expectedMessage.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'then':false,'else':false}",
        "{'additionalItems':false}",
        "{'items':{},'additionalItems':false}",
        "{'minContains':5,'maxContains':0}",
        "{'items':{'format':'iri'}}",
        "{'$vocabulary':{},'$recursiveAnchor':true}"
      })
  void acceptsKeywordsThatHaveNoEffect(String source) {
    assertThat(compileSchema(source).validate(parseJson("['a b']"))).isEmpty();
  }

  @Test
  void enforcesKnownKeywordsWhenIgnoringUnknownNames() {
    JsonSchema schema =
        JsonSchema.compileIgnoringUnknownNames(
            parseJson("{'unevaluatedTypo':1,'format':'ticket','maxLength':1}"));

    assertThat(schema.validate(parseJson("'a'"))).isEmpty();
    assertThat(schema.validate(parseJson("'ab'")))
        .containsExactly("$: must have at most 1 character, not 2");
  }
}
