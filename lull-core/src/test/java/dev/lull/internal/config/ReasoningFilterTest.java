package dev.lull.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReasoningFilterTest {
  private static final List<String> TOKENS =
      List.of(
          "<think>",
          "</think>",
          "<THINKING>",
          "</thinking>",
          "[think]",
          "[/think]",
          " ",
          "\n",
          "\u2003",
          "a",
          "Word ",
          "<",
          "</",
          "`",
          "\n```\n",
          ".");

  private static String appendByCharacter(ReasoningFilter filter, String text) {
    StringBuilder released = new StringBuilder();
    text.chars()
        .forEach(character -> released.append(filter.append(Character.toString(character))));
    return released.toString();
  }

  @Test
  void removesBlocksWithSplitTags() {
    assertThat(
            appendByCharacter(
                new ReasoningFilter(false), " <think>a</think>\n[THINK]b[/think] 1 < 2"))
        .isEqualTo("1 < 2");
  }

  @Test
  void stopsBeforeTagThatEndsUnmarkedReasoning() {
    ReasoningFilter filter = new ReasoningFilter(false);
    assertThat(appendByCharacter(filter, "Hm.</think>Hello")).isEqualTo("Hm.");
    assertThat(filter.hasUnmarkedReasoning()).isTrue();
  }

  @Test
  void stopsWithoutReasoningAtMentionedTag() {
    ReasoningFilter filter = new ReasoningFilter(false);
    assertThat(appendByCharacter(filter, "Write `</think> here` and\nstop")).isEqualTo("Write `");
    assertThat(filter.hasUnmarkedReasoning()).isFalse();
  }

  @Test
  void releasesOnlyTextAfterTagWhenHolding() {
    assertThat(appendByCharacter(new ReasoningFilter(true), "Hm.\n</think>\n\nHello"))
        .isEqualTo("Hello");
  }

  @Test
  void releasesPrefixOfAnswerForRandomFragments() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(9), 0, TOKENS.size())
          .forEach(index -> text.append(TOKENS.get(index)));
      boolean isHolding = random.nextBoolean();
      ReasoningFilter filter = new ReasoningFilter(isHolding);
      StringBuilder released = new StringBuilder();
      for (int start = 0, end; start < text.length(); start = end) {
        end = Math.min(text.length(), start + 1 + random.nextInt(12));
        released.append(filter.append(text.substring(start, end)));
      }
      String answer = ModelOutputParser.stripReasoning(text.toString());
      boolean needsRetraction =
          !isHolding && filter.hasUnmatchedTag() && answer.length() < text.length();
      if (!needsRetraction) {
        assertThat(answer).as("text %s", text).startsWith(released.toString());
      }
    }
  }
}
