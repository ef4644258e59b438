package dev.lull.internal.schema;

import static dev.lull.internal.util.JsonFixtures.compileSchema;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schemas as Pydantic and Zod export them. */
class SchemaExportTest {
  @Test
  void validatesPydanticV1Schema() {
    JsonSchema schema =
        compileSchema(
            "{'title':'Ticket','type':'object','required':['status'],'properties':{"
                + "'status':{'default':'OPEN','allOf':[{'$ref':'#/definitions/Status'}]},"
                + "'wait':{'type':'number','format':'time-delta'},"
                + "'at':{'type':'array','items':[{'type':'number'},{'type':'string'}]}},"
                + "'definitions':{'Status':{'description':'An enumeration.','enum':['OPEN']}}}");

    assertThat(schema.validate(parseJson("{'status':'OPEN','wait':1.5,'at':[1,'a']}"))).isEmpty();
    assertThat(schema.validate(parseJson("{'status':'X','at':[1,2]}")))
        .containsExactly(
            "$.status: must be \"OPEN\", not \"X\"", "$.at[1]: must be of type string, not 2");
  }

  @Test
  void reportsDiscriminatedAlternativeOfPydanticV2Schema() {
    JsonSchema schema =
        compileSchema(
            "{'$defs':{'Cat':{'properties':{'kind':{'const':'cat'}},'required':['lives']},"
                + "'Dog':{'properties':{'kind':{'const':'dog'}},'required':['bark']}},"
                + "'properties':{'pet':{'anyOf':[{'oneOf':[{'$ref':'#/$defs/Cat'},{'$ref':'#/$defs/Dog'}],"
                + "'discriminator':{'propertyName':'kind'}},{'type':'null'}],"
                + "'default':null,'examples':[],'x-order':1}}}");

    assertThat(schema.validate(parseJson("{'pet':{'kind':'cat','lives':9}}"))).isEmpty();
    assertThat(schema.validate(parseJson("{'pet':{'kind':'dog'}}")))
        .containsExactly("$.pet.bark: is required");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://json-schema.org/draft-07/schema#",
        "https://json-schema.org/draft/2019-09/schema#",
        "https://json-schema.org/draft/2020-12/schema"
      })
  void resolvesRecursiveAndPropertyReferencesOfZodSchema(String draft) {
    JsonSchema schema =
        compileSchema(
            "{'$schema':'"
                + draft
                + "','type':'object','additionalProperties':false,'properties':{"
                + "'id':{'type':'string','format':'cuid2','pattern':'^[0-9a-z]+$'},"
                + "'parent':{'$ref':'#/properties/id'},'children':{'items':{'$ref':'#'}}}}");

    assertThat(schema.validate(parseJson("{'id':'a','children':[{'parent':'a'}]}"))).isEmpty();
    assertThat(schema.validate(parseJson("{'children':[{'children':[{'parent':1}]}]}")))
        .containsExactly("$.children[0].children[0].parent: must be of type string, not 1");
  }
}
