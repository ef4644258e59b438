package dev.lull.internal.config;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelOutputParserTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "<think>a\nb</think>\n\nHi",
        "\n<THINKING></THINKING>Hi",
        "[THINK]a[/THINK]Hi",
        "<think>a</think> <reasoning>b</reasoning> Hi"
      })
  void stripsLeadingReasoning(String text) {
    assertThat(ModelOutputParser.stripReasoning(text)).isEqualTo("Hi");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "  Hi \n", "Use <think>a</think> tags", "<thinker>"})
  void returnsTextWithoutLeadingReasoningUnchanged(String text) {
    assertThat(ModelOutputParser.stripReasoning(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The user greets me.\n</think>\n\nHi",
        "The user greets me.\r\n</think>\r\nHi",
        "</think>Hi",
        "Greet back.</think>Hi",
        "Greet back </think> Hi",
        "They wrote: \"hello\"</think>Hi",
        "A stray ` and a 5\" nail\n</think>\nHi",
        "I end with `</think>`.\n```\n</think>\n```\n</think>\nHi",
        "Draft:\n```json\n{\"a\n</think>\nHi"
      })
  void removesReasoningBeforeUnmatchedClosingTag(String text) {
    assertThat(ModelOutputParser.stripReasoning(text)).isEqualTo("Hi");
  }

  @Test
  void removesReasoningWithUnclosedFenceBeforeFencedAnswer() {
    assertThat(ModelOutputParser.extractJson("```json\n[0\n</think>\n```json\n[1]\n```"))
        .hasToString("[1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Split at `</think>`.",
        "Use ``text.split('x</think>y')`` here",
        "Example:\n```text\nreasoning\n</think>\nanswer\n```\nDone",
        "Example:\n\n    </think>\n",
        "{\"template\": \"a\n</think>\nb\"}",
        "Send {\"stop\": [\"x</think>\"]} to the API",
        "The tag \"</think>\" Ends It",
        "The tag </think> ends the reasoning",
        "The reasoning ends with </think>."
      })
  void keepsAnswerThatOnlyMentionsClosingTag(String text) {
    assertThat(ModelOutputParser.stripReasoning(text)).isEqualTo(text);
  }

  @Test
  void keepsClosingTagAfterReasoningHasEnded() {
    assertThat(ModelOutputParser.stripReasoning("<think>a</think>b</think>c"))
        .isEqualTo("b</think>c");
    assertThat(ModelOutputParser.stripReasoning("a</think>b</think>c")).isEqualTo("b</think>c");
  }

  /** Backtracking would need hours for these inputs, and recursion would overflow the stack. */
  @ParameterizedTest
  @ValueSource(strings = {"`", "`a", " ", ":\"", "\\\"", "<think>", "```\n", "\n", "```["})
  void scansRepetitiveTextWithoutBacktracking(String unit) {
    String text = "```\n[:\"" + unit.repeat(300_000) + "\n```\n`</think>`";

    assertThat(ModelOutputParser.stripReasoning(text)).isEqualTo(text);
    assertRejected(() -> ModelOutputParser.extractJson(text));
  }

  @Property(seed = "1", tries = 500)
  void acceptsUnescapedLineBreaksInAnyWrapping(
      @ForAll("generateFuzzInputs") String text, @ForAll("generateWrappings") String wrapping) {
    JsonNode value = Json.object().put("text", "a\n" + text);
    String unescaped = value.toString().replace("\\n", "\n");

    assertThat(ModelOutputParser.extractJson(wrapping.replace("@", unescaped))).isEqualTo(value);
    assertRejected(() -> Json.parse(unescaped));
  }

  @Test
  void returnsEmptyTextWhenReasoningIsUnclosed() {
    assertThat(ModelOutputParser.stripReasoning("<think>perhaps {}")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```\n[1.10]\n```",
        "```JSON\r\n[1.10]\r\n```\r\n",
        "```json [1.10]```",
        "~~~json\n[1.10]\n~~~",
        "Here: ```json\n[1.10]\n``` Enjoy!",
        "```sh\nls\n```\nthen\n```\n[1.10]\n```",
        "```json\n[0]\n```\n</think>\n[1.10]"
      })
  void extractsJsonFromCodeFence(String text) {
    assertThat(ModelOutputParser.extractJson(text)).hasToString("[1.10]");
  }

  static Stream<Arguments> listInvalidOutputs() {
    return Stream.of(
        Arguments.of("", "it is empty"),
        Arguments.of("<think>{}", "only reasoning"),
        Arguments.of("Sure: {}", "not JSON"),
        Arguments.of("{} Hope that helps", "not JSON"),
        Arguments.of("{\"a\": [1", "unexpected end of input"),
        Arguments.of("```json\n{}", "unclosed code fence"),
        Arguments.of("```json\n{\"a\":1,}\n```", "the code fence is not JSON"),
        Arguments.of("```json\n{}\n```\nor\n```\n[]\n```", "ambiguous"),
        Arguments.of("```json\n{}\n```\nNo, rather:\n```json\n{\"a\":", "ambiguous"));
  }

  @ParameterizedTest
  @MethodSource("listInvalidOutputs")
  void rejectsIncompleteOrAmbiguousJson(String text, String expectedMessage) {
    assertRejected(() -> ModelOutputParser.extractJson(text)).hasMessageContaining(expectedMessage);
  }

  @Property(seed = "1", tries = 300)
  void extractsAnyValueFromAnyWrapping(
      @ForAll("generateFuzzInputs") String text, @ForAll("generateWrappings") String wrapping) {
    JsonNode value = Json.object().put("text", text);

    assertThat(ModelOutputParser.extractJson(wrapping.replace("@", value.toPrettyString())))
        .isEqualTo(value);
  }

  @Property(seed = "1", tries = 300)
  void rejectsEveryTruncatedValue(
      @ForAll("generateFuzzInputs") String text, @ForAll @IntRange(max = 200) int endIndex) {
    String completeJson = Json.object().put("text", text.replace("`", "")).toString();

    assertRejected(
        () ->
            ModelOutputParser.extractJson(
                "```json\n"
                    + completeJson.substring(0, endIndex % completeJson.length())
                    + "\n```"));
  }

  @Provide
  Arbitrary<String> generateWrappings() {
    return Arbitraries.of(
        "@",
        " @\n",
        "Perhaps {}\n</think>\n@",
        "Here:\n```json\n@\n```\nBye",
        "<think>```json\n{}\n```</think>@",
        "<think>{</think>\n````\n@\n````");
  }

  @Provide
  Arbitrary<String> generateFuzzInputs() {
    return Arbitraries.of(
            "```", "~~~", "json", "\n", "<think>", "</think>", "{", "}", "\"", "\\", "😀", "\u2028")
        .list()
        .ofMaxSize(10)
        .map(tokens -> String.join("", tokens));
  }
}
