package dev.lull.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MessageSplitterTest {
  private static final List<String> CLUSTERS =
      List.of(
          "a",
          "é",
          "e\u0301",
          "漢",
          "😀",
          "👍🏽",
          "🇫🇷",
          "👩‍👩‍👧",
          "1️⃣",
          "\u1112\u1161\u11ab",
          ".",
          "。");

  @Test
  void returnsShortTextUnchanged() {
    assertThat(MessageSplitter.split(" a \n", 4)).containsExactly(" a \n");
    assertThat(MessageSplitter.split("", 4)).containsExactly("");
    assertThat(MessageSplitter.split(" ".repeat(9), 4)).containsExactly("");
  }

  @Test
  void prefersParagraphsThenLinesThenSentencesThenWords() {
    assertThat(MessageSplitter.split("One.\r\n\r\nTwo\nthree four", 16))
        .containsExactly("One.", "Two\nthree four");
    assertThat(MessageSplitter.split("One\nTwo. Three four", 16))
        .containsExactly("One", "Two. Three four");
    assertThat(MessageSplitter.split("\"One.\" Two three four", 16))
        .containsExactly("\"One.\"", "Two three four");
    assertThat(MessageSplitter.split("Pay 1.50 now please", 12))
        .containsExactly("Pay 1.50 now", "please");
    assertThat(MessageSplitter.split("你好。今天很好", 5)).containsExactly("你好。", "今天很好");
    assertThat(MessageSplitter.split("abcdefg", 3)).containsExactly("abc", "def", "g");
  }

  @Test
  void keepsIndentationAfterSplit() {
    assertThat(MessageSplitter.split("if a:\n  b()", 8)).containsExactly("if a:", "  b()");
  }

  @Test
  void splitsOversizedClusterBetweenCodePoints() {
    assertThat(MessageSplitter.split("👍🏽", 3)).containsExactly("👍", "🏽");
  }

  @Test
  void splitsMillionsOfCharacters() {
    assertThat(MessageSplitter.split("🇫🇷".repeat(500_000), 4002)).hasSize(500);
    assertThat(MessageSplitter.split("a" + " ".repeat(2_000_000) + "b", 10))
        .containsExactly("a", "b");
  }

  @Property(seed = "1", tries = 500)
  void dropsOnlyWhitespaceAndPreservesClusters(
      @ForAll("generateTexts") String text, @ForAll @IntRange(min = 8, max = 40) int maxChars) {
    String cluster = CLUSTERS.stream().map(Pattern::quote).collect(Collectors.joining("|"));
    String remaining = text;

    for (String part : MessageSplitter.split(text, maxChars)) {
      assertThat(part)
          .isNotBlank()
          .hasSizeLessThanOrEqualTo(maxChars)
          .matches("(\\s|" + cluster + ")+");
      int partIndex = remaining.indexOf(part);
      assertThat(remaining.substring(0, partIndex)).isBlank();
      remaining = remaining.substring(partIndex + part.length());
    }
    assertThat(remaining).isBlank();
  }

  @Provide
  Arbitrary<String> generateTexts() {
    return Arbitraries.oneOf(
            Arbitraries.of(CLUSTERS),
            Arbitraries.of(CLUSTERS),
            Arbitraries.of(" ", "\n", "\r\n", "\t"))
        .list()
        .ofMaxSize(80)
        .map(tokens -> String.join("", tokens))
        .filter(text -> !text.isBlank());
  }
}
