package dev.lull;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.util.JsonCodec;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.10",
        "1e2",
        "1E+2",
        "100.0",
        "0.0000001",
        "-0.0",
        "123456789012345678901234567890",
        "0.123456789012345678901234567890"
      })
  void preservesValueAndDigitsOfNumbers(String number) {
    JsonNode parsed = Json.parse("[" + number + "]");

    assertThat(parsed.get(0).decimalValue()).isEqualByComparingTo(number);
    assertThat(parsed).hasToString("[" + number + "]");
    assertThat(JsonCodec.toBytes(parsed)).asString().isEqualTo("[" + number + "]");
    assertThat(JsonCodec.toTree(parsed)).hasToString("[" + number + "]");
  }

  @Property(seed = "1", tries = 200)
  void parsesLongDecimalsExactly(
      @ForAll @IntRange(min = 1, max = 450) int digitCount,
      @ForAll @IntRange(min = -400, max = 400) int exponent) {
    String number = "-" + "7".repeat(digitCount) + "." + "0".repeat(digitCount) + "1e" + exponent;

    assertThat(Json.parse(number).decimalValue()).isEqualByComparingTo(number);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"[|]", "{\"a\":|}", "{\"b\":[],\"a\":|}"})
  void limitsDepthOfArraysAndObjects(String open, String close) {
    int maxRepeatCount = Limits.JSON_DEPTH - 1;

    assertThat(Json.parse(open.repeat(maxRepeatCount) + "[]" + close.repeat(maxRepeatCount)))
        .isNotEmpty();
    assertThatThrownBy(
            () -> Json.parse(open.repeat(maxRepeatCount) + "[[]]" + close.repeat(maxRepeatCount)))
        .hasMessageContaining("nested deeper than 100 levels");
    assertThatThrownBy(() -> Json.parse(open.repeat(100_000)))
        .hasMessageContaining("nested deeper than 100 levels");
  }

  @Test
  void excludesSiblingsFromDepth() {
    assertThat(Json.parse("[" + "{\"a\":{},\"b\":[]},".repeat(500) + "1]")).hasSize(501);
  }

  @Test
  void rejectsNumbersOverDigitLimit() {
    for (String number : List.of("9".repeat(1001), "1e1001", "1e-999999999")) {
      assertThatThrownBy(() -> Json.parse("{\"a\":" + number + "}"))
          .hasMessageContaining("more than 1000 digits");
    }
    assertRejected(() -> Json.parse("1e99999999999"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "` `|it is empty",
        "{} {}|trailing content after the first value (line 1, column 4)",
        "{} junk|Unrecognized token 'junk'",
        "{}}|Unexpected close marker '}'",
        "{\"a\":1,\"a\":2}|Duplicate field 'a'",
        "{\"a\":[1|unexpected end of input",
        "\"abc|unexpected end of input",
        "[1}|Unexpected close marker '}'",
        "[1,]|Unexpected character (']'",
        "NaN|Non-standard token 'NaN'",
        "/* c */ 1|comment",
        "{'a':1}|was expecting double-quote"
      })
  void reportsCauseWithoutJacksonDetails(String text, String cause) {
    assertRejected(() -> Json.parse(text))
        .hasMessageStartingWith("not JSON: ")
        .hasMessageContaining(cause)
        .message()
        .doesNotContain("Feature", "Source", "jackson");
  }

  @Test
  void skipsByteOrderMark() {
    assertThat(Json.parse("\uFEFF[1]".getBytes(StandardCharsets.UTF_8))).hasToString("[1]");
  }

  @Test
  void rejectsBytesThatAreNotUtf8() {
    byte[] overlongSlash = {'"', (byte) 0xC0, (byte) 0xAF, '"'};

    assertThatThrownBy(() -> Json.parse(overlongSlash)).hasMessageContaining("not valid UTF-8");
    assertRejected(() -> Json.parse("[1]".getBytes(StandardCharsets.UTF_16LE)));
  }

  @Test
  void preservesAnyTextInRoundTrip() {
    String text = "😀 \0 é \ud83d";
    JsonNode value = Json.object().put(text, text);

    assertThat(Json.parse(JsonCodec.toBytes(value))).isEqualTo(value);
    assertThat(Json.parse(value.toString())).isEqualTo(value);
  }

  @Property(seed = "1")
  void parsesOrRejectsRandomText(@ForAll("generateRandomText") String text) {
    Throwable failure = catchThrowable(() -> Json.parse(text));

    if (failure == null) {
      assertThat(Json.parse(JsonCodec.toBytes(Json.parse(text)))).isEqualTo(Json.parse(text));
    } else {
      assertThat(failure).isInstanceOf(LullException.class);
    }
  }

  @Provide
  Arbitrary<String> generateRandomText() {
    return Arbitraries.strings().withChars("{}[]\":,\\u019eE.-+ \n\0é").ofMaxLength(8);
  }
}
