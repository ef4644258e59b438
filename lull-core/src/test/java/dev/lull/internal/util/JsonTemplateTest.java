package dev.lull.internal.util;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.LullException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTemplateTest {
  private static final JsonNode INPUT =
      parseJson(
          "{'text':'<a & {{n}}>','n':1.10,'tiny':0.0000001,'none':null,'yes':true,'no':false,"
              + "'blank':'','zero':0,'empty':[],'tags':['a',null,'b'],'user':{'name':'Ana'},"
              + "'rows':[{'id':1},{'id':2,'n':null}]}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{{text}} {{{text}}}|<a & {{n}}> <a & {{n}}>",
        "{{n}} {{tiny}} {{no}}|1.10 0.0000001 false",
        "[{{none}}]|[]",
        "{{user}} {{tags}}|{\"name\":\"Ana\"} [\"a\",null,\"b\"]",
        "{{ user.name }} {{rows.1.id}}|Ana 2",
        "{{#tags}}({{.}}){{/tags}}|(a)()(b)",
        "{{#tags}}{{-index}}{{^-last}},{{/-last}}{{/tags}}|1,2,3",
        "{{#rows}}{{id}}:{{n}};{{/rows}}|1:1.10;2:;",
        "{{#user}}{{name}}{{/user}}{{#yes}} {{n}}{{/yes}}{{#zero}} {{.}}{{/zero}}|Ana 1.10 0",
        "{\"a\": {\"b\": {{n}} }}{{! note }}|{\"a\": {\"b\": 1.10 }}",
        "{{=<% %>=}}{{n}} is <%n%>|{{n}} is 1.10"
      })
  void rendersVariablesAndSections(String template, String expectedText) {
    assertThat(JsonTemplate.compile(template).render(INPUT)).isEqualTo(expectedText);
    assertThat(JsonTemplate.compile(template).renderLeniently(INPUT)).isEqualTo(expectedText);
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "none", "blank", "empty", "absent", "absent.key", "none.key"})
  void skipsSectionWhenValueIsFalsyOrAbsent(String key) {
    String template = "{{#K}}{{missing}}{{/K}}{{^K}}nothing{{/K}}".replace("K", key);

    assertThat(JsonTemplate.compile(template).render(INPUT)).isEqualTo("nothing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"title", "user.age", "none.key", "tags.9", "class", "text.length"})
  void reportsNameAndLineOfMissingVariable(String key) {
    JsonTemplate template = JsonTemplate.compile("a\n{{" + key + "}}b");

    assertRejected(() -> template.render(INPUT))
        .hasMessageContainingAll("\"" + key + "\"", "line 2");
    assertThat(template.renderLeniently(INPUT)).isEqualTo("a\nb");
  }

  @Test
  void reportsObjectThatWasSentAsString() {
    assertRejected(() -> JsonTemplate.compile("{{a}}").render(TextNode.valueOf("{\"a\": 1}")))
        .hasMessageEndingWith("the input is a string, not an object");
  }

  @Test
  void rendersDotAsEntireInput() {
    assertThat(JsonTemplate.compile("Say {{.}}").render(parseJson("'hi'"))).isEqualTo("Say hi");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{{#a}}x|missing close tag",
        "{{#a}}{{/b}}|mismatched",
        "{{#a}}{{>other}}{{/a}}|partials",
        "Hi {{name|unclosed tag",
        "Hi {{name}|unclosed tag",
        "{{a} and {{b}}|template",
        "{{}}|empty tag"
      })
  void rejectsMalformedTemplate(String template, String expectedMessage) {
    assertRejected(() -> JsonTemplate.compile(template)).hasMessageContaining(expectedMessage);
  }

  @Property(seed = "1")
  void rendersEveryCompilableTemplateLeniently(@ForAll("generateFuzzInputs") String source) {
    Throwable failure = catchThrowable(() -> JsonTemplate.compile(source));

    if (failure == null) {
      assertThat(JsonTemplate.compile(source).renderLeniently(INPUT)).isNotNull();
    } else {
      assertThat(failure).isInstanceOf(LullException.class);
    }
  }

  @Provide
  Arbitrary<String> generateFuzzInputs() {
    return Arbitraries.of(
            "{{", "{{", "}}", "}}", "{", "}", "#", "/", "^", "&", "=", ".", "n", "tags", "-index",
            " ", "\n")
        .list()
        .ofMaxSize(8)
        .map(tokens -> String.join("", tokens));
  }
}
