package dev.lull.internal.config;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Fallback;
import dev.lull.LullException;
import dev.lull.internal.util.JsonCodec;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FallbackRulesTest {
  @Test
  void returnsOutputOfFirstMatchingRule() {
    FallbackRules rules =
        compileRules(
            Fallback.to("a").when("(?i)refund"), Fallback.to("b").when("me"), Fallback.to("c"));

    assertThat(rules.findMatch(parseJson("'REFUND me'"))).contains(parseJson("'a'"));
    assertThat(rules.findMatch(parseJson("{'x':[{'y':'help me'}]}"))).contains(parseJson("'b'"));
    assertThat(rules.findMatch(parseJson("{'refund':1}"))).contains(parseJson("'c'"));
    assertThat(rules.isEmpty()).isFalse();
  }

  @Test
  void ignoresCaseInNonLatinScripts() {
    assertThat(
            compileRules(Fallback.to("a").when("(?i)^[а-я一-龥]+$"))
                .findMatch(parseJson("'ВОЗВРАТ'")))
        .isPresent();
  }

  @Test
  void findsNoMatchWithoutRules() {
    assertThat(compileRules().isEmpty()).isTrue();
    assertThat(compileRules().findMatch(parseJson("'a'"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.b|{'a':{'b':'1'}}|true",
        "a|{'a':{'b':['1']}}|true",
        "a.b|{'a':[{'b':'2'},{'b':'1'}]}|true",
        "a.1|{'a':['2','1']}|true",
        "a.0|{'a':['2','1']}|false",
        "a.b|{'a':'1','b':'1'}|false",
        "a|{'a':1}|false",
        "a|{'a':{'1':'2'}}|false"
      })
  void searchesOnlyUnderFieldPath(String field, String input, boolean expectedMatch) {
    FallbackRules rules = compileRules(Fallback.to("x").when("1").field(field));

    assertThat(rules.findMatch(parseJson(input)).isPresent()).isEqualTo(expectedMatch);
  }

  @Test
  void returnsCopyOfOutput() {
    FallbackRules rules = compileRules(Fallback.to(Map.of("a", 1)));
    ((ObjectNode) rules.findMatch(parseJson("1")).orElseThrow()).removeAll();

    assertThat(rules.findMatch(parseJson("1"))).contains(parseJson("{'a':1}"));
  }

  @Test
  void rejectsUnreachableOrMalformedRules() {
    Fallback unconditional = Fallback.to("x");

    assertRejected(() -> compileRules(unconditional, unconditional.when("a")))
        .hasMessageStartingWith("fallback rule 2 is unreachable");
    assertRejected(() -> compileRules(unconditional.when("(?=a)")))
        .hasMessageStartingWith("\"when\" is not an RE2 pattern");
    assertRejected(() -> compileRules(unconditional.when("(?i)[\\x80-\\x{ffff}]")))
        .hasMessageContaining("narrow the range");
    assertRejected(() -> compileRules(unconditional.field("a")))
        .hasMessageContaining("without \"when\"");
    assertRejected(() -> compileRules(unconditional.when("a").field("a..b")))
        .hasMessageContaining("a..b");
  }

  @Test
  void reportsRuleNumberOfInvalidOutput() {
    Function<Object, JsonNode> failingConverter =
        output -> {
          throw new LullException(
              LullException.Kind.INVALID, "violates the schema", List.of("$: no"));
        };

    assertRejected(() -> FallbackRules.compile(List.of(Fallback.to("x")), failingConverter))
        .hasMessage("fallback rule 1: violates the schema")
        .hasFieldOrPropertyWithValue("details", List.of("$: no"));
  }

  private static FallbackRules compileRules(Fallback... rules) {
    return FallbackRules.compile(List.of(rules), JsonCodec::toTree);
  }
}
