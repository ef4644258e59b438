package dev.lull.connectors.internal.markdown;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.webhook.SlackWebhookSender;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplySplitterTest {
  @Test
  void movesCodeBlockToNextPartWhenItFitsThere() {
    String block = "```sh\nfirst line\n\nsecond line\n```";

    assertThat(splitMarkdown("Run these two commands:\n" + block, 50))
        .containsExactly("Run these two commands:", block);
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74})
  void continuesCodeBlockThatIsLargerThanPart(int maxSize) {
    String code = IntStream.range(0, 20).mapToObj(line -> "  *x* = " + line).collect(joining("\n"));

    List<StyledText> parts =
        splitMarkdown("```py\n" + code + "\n```", maxSize).stream()
            .map(StyledText::parseMarkdown)
            .collect(toList());

    assertThat(parts.stream().map(StyledText::getText).collect(joining("\n"))).isEqualTo(code);
    assertThat(parts)
        .allSatisfy(
            part ->
                assertThat(part.getSpans())
                    .map(StyledText.Span::getLanguage)
                    .containsExactly("py"));
  }

  @Test
  void keepsCodeBlockOfNestedListItem() {
    String markdown =
        "1. Step one of the guide\n   - Detail of that step\n     ```\n     a\n\n       b\n     ```";

    assertThat(splitMarkdown(markdown, 70)).last().isEqualTo("```\na\n\n  b\n```");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111})
  void repeatsTableHeaderInEachPart(int maxSize) {
    List<String> parts = splitMarkdown("|K|V|\n|-|-|\n" + "|key|value|\n".repeat(100), maxSize);

    assertThat(parts).hasSizeGreaterThan(2).allMatch(part -> part.startsWith("|K|V|\n|-|-|\n|key"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "**Stop. Read this first**",
        "[Stop. Read](https://a.example)",
        "`stop. read --this first`"
      })
  void keepsInlineElementInOnePart(String element) {
    assertThat(splitMarkdown("A few words come before " + element, 40))
        .containsExactly("A few words come before", element);
  }

  @Test
  void splitsPlainTextWithoutRepeatingFence() {
    assertThat(
            ReplySplitter.splitReply(
                "```\n" + "0123456789\n".repeat(2), ReplyFormat.PLAIN, 20, String::length))
        .map(String::strip)
        .containsExactly("```\n0123456789", "0123456789");
  }

  @Property(tries = 1000, seed = "1")
  void fitsEveryRenderedPartAndKeepsEveryWord(@ForAll("generateMarkdown") String markdown) {
    List<String> parts = splitMarkdown(markdown, 100);

    assertThat(parts).allMatch(part -> renderForSlack(part).length() <= 100);
    assertThat(String.join("", parts).split("§", -1).length)
        .isGreaterThanOrEqualTo(markdown.split("§", -1).length);
    for (String part : parts) {
      StyledText styled = StyledText.parseMarkdown(part);
      assertThat(styled.getSpans())
          .allMatch(
              span ->
                  span.getStart() < span.getEnd() && span.getEnd() <= styled.getText().length());
    }
  }

  @Provide
  Arbitrary<String> generateMarkdown() {
    return MarkdownFragments.generateDocuments();
  }

  @ParameterizedTest
  @ValueSource(strings = {"&", ">", "<?"})
  void rendersExpandingTextAtMostTwicePerPart(String unit) {
    AtomicInteger renderCount = new AtomicInteger();

    List<String> parts =
        ReplySplitter.splitReply(
            unit.repeat(12_000),
            ReplyFormat.MARKDOWN,
            4000,
            part -> {
              renderCount.incrementAndGet();
              return renderForSlack(part).length();
            });

    assertThat(renderCount).hasValueLessThanOrEqualTo(2 * parts.size());
  }

  @Test
  void avoidsTinyPartsWhenTableHeaderIsLong() {
    String table = "|" + "h".repeat(1900) + "|\n|-|\n" + "|a|\n".repeat(600);

    assertThat(splitMarkdown(table, 4000)).hasSizeLessThan(10);
  }

  static Stream<String> listPathologicalUnits() {
    return Stream.of(
        ">",
        "> ",
        "- ",
        "*",
        "*a ",
        "*a **b ",
        "[",
        "![",
        "[a](",
        "[a](<",
        "`a``",
        "<a ",
        "<!--",
        "<?",
        "|\n-|-\n",
        "&",
        " ",
        "\n",
        "\t-\n",
        "*".repeat(2000) + "x" + "*".repeat(2000) + "\n\n",
        "![".repeat(600) + "x" + "](y)".repeat(600) + "\n\n",
        "<a" + " b".repeat(2000) + ">\n\n",
        "<a@" + "b.".repeat(2000) + "c>\n\n",
        "|a".repeat(500) + "\n" + "|-".repeat(500) + "\n" + "|\n".repeat(1000) + "\n",
        "[a]: " + "x".repeat(2000) + "\n" + "[a] ".repeat(500) + "\n\n");
  }

  /** A quarter of the default stack shows that no recursion depends on the input. */
  @ParameterizedTest(name = "{index}")
  @MethodSource("listPathologicalUnits")
  void splitsPathologicalMarkdownOnSmallStack(String unit) throws Exception {
    String markdown = unit.repeat(12_000 / unit.length()) + "end";
    FutureTask<List<String>> task =
        new FutureTask<>(
            () ->
                splitMarkdown(markdown, 4000).stream()
                    .map(ReplySplitterTest::renderForSlack)
                    .collect(toList()));
    new Thread(null, task, "small-stack", 256 << 10).start();

    assertThat(task.get())
        .allMatch(part -> part.length() <= 4000)
        .last()
        .asString()
        .endsWith("end");
  }

  private static List<String> splitMarkdown(String markdown, int maxSize) {
    return ReplySplitter.splitReply(
        markdown, ReplyFormat.MARKDOWN, maxSize, part -> renderForSlack(part).length());
  }

  private static String renderForSlack(String part) {
    return MarkerSyntax.renderMarkdown(part, SlackWebhookSender::escapeText);
  }
}
