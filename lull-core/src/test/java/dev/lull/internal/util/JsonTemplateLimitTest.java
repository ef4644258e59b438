package dev.lull.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTemplateLimitTest {
  private static final JsonTemplate LOOP_TEMPLATE =
      JsonTemplate.compile("{{#rows}}{{title}}{{/rows}}");
  private static final String TRIPLE_LOOP_SOURCE =
      "{{#rows}}{{#rows}}{{#rows}}{{/rows}}{{/rows}}{{/rows}}";

  @Test
  void rendersPromptUpToCharacterLimit() {
    String title = "x".repeat(Limits.PROMPT_CHARS / 100);

    assertThat(LOOP_TEMPLATE.render(createInput(title, 100)).length())
        .isEqualTo(Limits.PROMPT_CHARS);
    assertTooLarge(LOOP_TEMPLATE, createInput(title, 100_000), "5000000 characters");
  }

  @Test
  void rejectsNestedSectionsThatWriteNothing() {
    assertTooLarge(
        JsonTemplate.compile(TRIPLE_LOOP_SOURCE), createInput("", 10_000), "section iterations");
  }

  @Test
  void rendersLargeInputInOneSectionWithinStepLimit() {
    assertThat(LOOP_TEMPLATE.render(createInput("x", 300_000)).length()).isEqualTo(300_000);
  }

  @ParameterizedTest
  @CsvSource({"😀", "a😀", "abc"})
  void truncatesLenientTextAtCharacterLimit(String unit) {
    String text = LOOP_TEMPLATE.renderLeniently(createInput(unit.repeat(100_000), 100_000));

    assertThat(text)
        .startsWith(unit)
        .endsWith("… [truncated]")
        .hasSizeLessThanOrEqualTo(Limits.MESSAGE_CHARS);
    assertThat(text.codePoints()).noneMatch(c -> Character.getType(c) == Character.SURROGATE);
  }

  @Test
  void truncatesLenientTextAtStepLimit() {
    JsonNode input = createInput("Ticket", 10_000);

    assertThat(JsonTemplate.compile("{{title}}" + TRIPLE_LOOP_SOURCE).renderLeniently(input))
        .isEqualTo("Ticket… [truncated]");
    assertThat(JsonTemplate.compile(TRIPLE_LOOP_SOURCE).renderLeniently(input)).isEmpty();
  }

  private static void assertTooLarge(
      JsonTemplate template, JsonNode input, String expectedMessage) {
    assertThatThrownBy(() -> template.render(input))
        .hasMessageContaining(expectedMessage)
        .isInstanceOfSatisfying(
            LullException.class, e -> assertThat(e.kind()).isEqualTo(LullException.Kind.TOO_LARGE));
  }

  private static JsonNode createInput(String title, int rowCount) {
    ObjectNode input = Json.object().put("title", title);
    ArrayNode rows = input.putArray("rows");
    for (int i = 0; i < rowCount; i++) {
      rows.add(i);
    }
    return input;
  }
}
