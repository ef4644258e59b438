package dev.lull.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  private static final Set<String> SCOPE = Set.of("a", "b", "sender");

  private static Expression compileExpression(String source) {
    return Expression.compile(source, SCOPE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '#',
      value = {
        "a == `9007199254740992`; 9007199254740993; false",
        "a <= `100`; 100.000000000000000001; false",
        "a <= `100`; 1e2; true",
        "a <= `100`; \"50\"; null",
        "a == `[1, {\"x\": 2}]`; [1.0, {\"x\": 2.00}]; true",
        "a.missing; {}; null",
        "a[:2]; [1, 2, 3]; [1,2]",
        "a[:2]; \"text\"; null",
        "`19.90`; 0; 19.90",
        "`0.0000001`; 0; 0.0000001",
        "sum(a) == `0.3`; [0.1, 0.2]; true",
        "sum(a); [9007199254740992, 1]; 9007199254740993",
        "sum(a); []; 0",
        "avg(a); [1, 2]; 1.5",
        "avg(a); []; null",
        "abs(a); -9007199254740993; 9007199254740993",
        "[ceil(a), floor(a)]; -1.5; [-1,-2]",
        "max(a); [9007199254740992, 9007199254740993]; 9007199254740993",
        "to_number(a); \"100.000000000000000001\"; 100.000000000000000001",
        "map(&to_number(@), a); [\"NaN\", \"1d\", \"-1e999999\", \"[1]\", true]; [null,null,null,null,null]",
        "contains(a, `5`); [5.0]; true",
        "contains(a, `5`); \"15\"; false",
        "length(a); \"😀\"; 1",
        "join(', ', a); [\"x\", \"y\"]; \"x, y\""
      })
  void evaluatesExactly(String source, String valueOfA, String expected) {
    JsonNode scope = Json.parse("{\"a\": " + valueOfA + "}");

    assertThat(compileExpression(source).evaluate(scope)).hasToString(expected);
  }

  @Test
  void treatsNonFiniteNumbersAsNull() {
    JsonNode scope = Json.object().put("a", Double.NEGATIVE_INFINITY);

    assertThat(compileExpression("a <= `100`").evaluate(scope).isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '#',
      value = {
        "a <= 100; at character 6: unexpected \"1\". Write a number or boolean in backticks, as in `100`",
        "#a &&\n b = 1#; at character 9: unexpected \"=\"",
        "a.; at character 3: unexpected end",
        "##; at character 1: unexpected end",
        "a == \"150\"; unknown name \"150\"",
        "a == \"150\"; in single quotes, as in '150'",
        "a == true; `true`",
        "sendr.id; unknown name \"sendr\" (did you mean \"sender\"?)",
        "@.customer; expected one of a, b, sender",
        "a && size(b); at character 6: unknown function \"size\"",
        "length(a, b); at character 1",
        "a[99999999999]; index exceeds 32 bits",
        "`1e99999`; more than 1000 digits"
      })
  void rejectsInvalidSource(String source, String expectedMessage) {
    assertThatThrownBy(() -> compileExpression(source))
        .isInstanceOf(LullException.class)
        .hasMessageContaining(expectedMessage);
  }

  @Test
  void evaluatesDeepestSourceAndRejectsLongerOne() {
    JsonNode scope = Json.object().put("a", true);
    int depth = (Expression.MAX_SOURCE_CHARS - 1) / 2;

    for (String source :
        List.of("(".repeat(depth) + "a" + ")".repeat(depth), "!!".repeat(depth) + "a")) {
      assertThat(compileExpression(source).evaluate(scope)).hasToString("true");
    }
    assertThatThrownBy(() -> compileExpression("!".repeat(1000) + "a"))
        .hasMessage("expression has 1001 characters; the limit is 1000");
  }

  @Test
  void quotesNeitherSourceNorDataInErrors() {
    JsonNode scope = Json.object().put("a", "private text");

    assertThatThrownBy(() -> compileExpression("[abs(a), 'secret']").evaluate(scope))
        .isInstanceOf(LullException.class)
        .hasMessage(
            "expression failed: Invalid argument type calling \"abs\": expected number but was string");
    assertThatThrownBy(() -> compileExpression("a 'secret'")).hasMessageNotContaining("secret");
  }

  @Test
  void refusesJoinWithQuadraticResult() {
    ObjectNode scope = Json.object().put("a", "x".repeat(50_000));
    ArrayNode strings = scope.putArray("b");
    for (int i = 0; i < 15_000; i++) {
      strings.add("");
    }

    assertThatThrownBy(() -> compileExpression("join(a, b)").evaluate(scope))
        .isInstanceOf(LullException.class)
        .hasMessageContaining("the limit is 4194304");
  }

  @Test
  void findsSameSubstringsAsStringContains() {
    Random random = new Random(1);
    Expression expression = compileExpression("contains(a, b)");
    for (int i = 0; i < 2000; i++) {
      String text = Integer.toBinaryString(random.nextInt(1 << 14)).substring(1);
      String pattern = Integer.toBinaryString(random.nextInt(1 << 7)).substring(1);

      assertThat(expression.evaluate(Json.object().put("a", text).put("b", pattern)).asBoolean())
          .as("%s in %s", pattern, text)
          .isEqualTo(text.contains(pattern));
    }
  }

  @Test
  void returnsValueThatSharesNoNodeWithLiteral() {
    Expression expression = compileExpression("`[]`");

    ((ArrayNode) expression.evaluate(Json.object())).add(1);

    assertThat(expression.evaluate(Json.object())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '#',
      value = {
        "a.sender; /a/sender",
        "a == 'sender' || `{\"sender\": 1}`; /a",
        "\"s\\u0065nder\".id; /sender/id",
        "{sender: a.x, y: [b]}; /a/x /b",
        "a.x[?sender == `1`].y; /a/x",
        "sort_by(a, &sender); /a",
        "(@ | a).x | y; /a/x/y",
        "a.{x: x, y: y.z}; /a/x /a/y/z",
        "a.*.x; /a",
        "sender.['x']; /sender",
        "@; /",
        "*.id; /",
        "[:]; /",
        "to_string(@); /"
      })
  void collectsRootPaths(String source, String expectedPaths) {
    Expression expression = compileExpression(source);

    assertThat(
            expression.getRootPaths().stream()
                .map(path -> "/" + String.join("/", path))
                .collect(Collectors.joining(" ")))
        .isEqualTo(expectedPaths);
    assertThat(expression.usesRootName("sender"))
        .isEqualTo(expectedPaths.equals("/") || expectedPaths.startsWith("/sender"));
  }

  @Test
  void returnsSameValueWithoutUnusedRootName() {
    Random random = new Random(1);
    JsonNode scope =
        Json.parse("{\"a\": {\"a\": [{\"b\": 1}], \"b\": 2}, \"b\": {\"a\": 3, \"b\": [4]}}");
    JsonNode scopeWithoutB = Json.object().set("a", scope.get("a"));
    int comparisonCount = 0;
    for (int i = 0; i < 2000; i++) {
      Expression expression = compileExpression(generateSource(random, 4));
      if (!expression.usesRootName("b")) {
        comparisonCount++;
        assertThat((Object) expression.evaluate(scopeWithoutB))
            .as(expression.toString())
            .isEqualTo(expression.evaluate(scope));
      }
    }
    assertThat(comparisonCount).isGreaterThan(400);
  }

  private static String generateSource(Random random, int depth) {
    List<String> leaves = List.of("a", "a", "a", "b", "@", "*", "[0]", "[:]", "[]", "'x'", "`1`");
    List<String> forms =
        List.of(
            "%s.a",
            "%s.b",
            "%s.*",
            "%s[0]",
            "%s[*]",
            "%s[]",
            "%s[1:]",
            "%s[?%s]",
            "%s | %s",
            "%s || %s",
            "%s && %s",
            "%s == %s",
            "!%s",
            "(%s)",
            "[%s, %s]",
            "{b: %s}",
            "%s.[%s]",
            "%s.{b: %s}",
            "%s.to_string(%s)",
            "not_null(%s, %s)",
            "map(&%s, to_array(%s))");
    if (depth == 0 || random.nextInt(5) == 0) {
      return leaves.get(random.nextInt(leaves.size()));
    }
    return String.format(
        forms.get(random.nextInt(forms.size())),
        generateSource(random, depth - 1),
        generateSource(random, depth - 1));
  }
}
