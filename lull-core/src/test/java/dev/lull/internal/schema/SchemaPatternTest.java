package dev.lull.internal.schema;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.LullException;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaPatternTest {
  private static final String EMAIL =
      "^(?!\\.)(?!.*\\.\\.)[\\w'+\\-\\.]*[\\w+-]@([A-Za-z0-9][A-Za-z0-9\\-]*\\.)+[A-Za-z]{2,}$";

  static Stream<Arguments> listPatternCases() {
    return Stream.of(
        Arguments.of(EMAIL, "o'neil@mail.example.com", "a..b@example.com"),
        Arguments.of("^P(?:\\d+W|(?=\\d|T\\d)(\\d+D)?(T(?=\\d)(\\d+H)?)?)$", "P1DT2H", "P1DT"),
        Arguments.of("(?<!-)\\b\\d", "a 1", "-1"),
        Arguments.of("^(\\p{Extended_Pictographic}|\\p{Emoji_Component})+$", "👍🏽❤️", "ok"),
        Arguments.of("^[\\w-.\\s-,]+$", "a-. ,", "a+"),
        Arguments.of("^(?=a)[\\w-.\\s-,]+$", "a-. ,", "a+"),
        Arguments.of("(?i)^a[\\u0100-\\uffff]$", "A漢", "Ab"),
        Arguments.of("^a$", "a", "a\n"),
        Arguments.of("^(?=a)a$", "a", "a\n"),
        Arguments.of("^[\\u00e0-\\u00ff]\\ud83d\\ude00\\u{1F600}$", "é😀😀", "e😀😀"),
        Arguments.of("^(?=.)[\\ud83d\\ude00]😀$", "😀😀", "😀"),
        Arguments.of("^\\s\\S[^]$", "\u00a0a\n", "\u00a0\u00a0a"),
        Arguments.of("^(?=.)[[a&&b]{3}\\/$", "[&a/", "[&c/"),
        Arguments.of("(?i)^(?<word>ab)(?P<more>c)?$", "ABC", "abd"),
        Arguments.of("^\\p{Lu}.{0,5000}$", "Éa", "éa"));
  }

  @ParameterizedTest
  @MethodSource("listPatternCases")
  void matchesPatternWithEcmaSemantics(String pattern, String valid, String invalid) {
    assertThat(validateText(pattern, valid)).isEmpty();
    assertThat(validateText(pattern, invalid)).singleElement().asString().contains("must match");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(a)\\1", "a)", "[a", "*a", "a**", "a\\", "[z-a]", "\\p{Nonsense}", "(?m)^a"})
  void rejectsUnsupportedPattern(String pattern) {
    assertRejected(() -> validateText(pattern, "")).hasMessageContaining("\"pattern\" cannot use");
  }

  @Test
  void validatesLongTextWithoutStackOverflow() {
    assertThat(validateText("^(\\w|\\s)*$", "word ".repeat(20_000))).isEmpty();
    assertThat(validateText(EMAIL, "a".repeat(100_000) + "@example.com")).isEmpty();
    assertThat(validateText(EMAIL, "a@" + "b.".repeat(500_000) + "com"))
        .singleElement()
        .asString()
        .contains("too long to match");
  }

  @Test
  void compilesLargeQuantifiersWithoutUnrolling() {
    assertThat(validateText("((a{1000}){1000}){1000}", "a")).hasSize(1);
  }

  @Test
  void stopsCatastrophicBacktrackingAtStepLimit() {
    String expectedError = "$: validation exceeds the limit of 200000000 steps";

    assertThat(validateText("^(?=a)(.*a){30}$", "a".repeat(60) + "!"))
        .containsExactly(expectedError);
    assertThat(validateText("(|)".repeat(60) + "(?!)", "")).containsExactly(expectedError);
  }

  @Test
  void reportsErrorWhenNegatedPatternExceedsLimit() {
    JsonSchema negated =
        JsonSchema.compile(Json.object().set("not", Json.object().put("pattern", "^(?=a)(a|b)*$")));

    assertThat(negated.validate(TextNode.valueOf("a".repeat(500_000)))).hasSize(1);
  }

  @Property(seed = "1")
  void compilesOrRejectsEveryRandomPattern(@ForAll("generateFuzzInputs") String pattern) {
    Throwable failure = catchThrowable(() -> validateText(pattern, "a1"));

    if (failure != null) {
      assertThat(failure).isInstanceOf(LullException.class);
    } else {
      // The empty lookahead only selects the backtracking engine.
      assertThat(validateText("(?=)" + pattern, "a1")).hasSameSizeAs(validateText(pattern, "a1"));
    }
  }

  @Provide
  Arbitrary<String> generateFuzzInputs() {
    return Arbitraries.strings().withChars("aa1()[]{}\\^$|?*+-.,=!dpux").ofMaxLength(7);
  }

  private static List<String> validateText(String pattern, String text) {
    return JsonSchema.compile(Json.object().put("pattern", pattern))
        .validate(TextNode.valueOf(text));
  }
}
