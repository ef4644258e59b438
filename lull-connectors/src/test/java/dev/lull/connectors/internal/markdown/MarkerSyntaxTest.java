package dev.lull.connectors.internal.markdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.connectors.webhook.SlackWebhookSender;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MarkerSyntaxTest {
  static Stream<Arguments> listRenderings() {
    return Stream.of(
        arguments("**a** *b* ~~c~~ `d`", "*a* _b_ ~c~ `d`"),
        arguments("***both***", "_*both*_"),
        arguments("# Title with **bold**\ntext", "*Title with bold*\n\ntext"),
        arguments("**two\nlines**", "*two*\n*lines*"),
        arguments("这是**重点**内容", "这是重点内容"),
        arguments("2*3*4 and 2**3**4, snake_case_name", "2*3*4 and 2**3**4, snake_case_name"),
        arguments("https://a.example/_x_/y", "https://a.example/_x_/y"),
        arguments("* a\n  * b\n  * c\n* d", "• a\n    • b\n    • c\n• d"),
        arguments("1. a\n1. b", "1. a\n2. b"),
        arguments("2019. a\n2021. b", "2019. a\n2021. b"),
        arguments("42.", "42."),
        arguments("> a\n> b\n\nc", "> a\n> b\n\nc"),
        arguments("```java\nif (a) {\n\n  **b**\n}\n```", "```\nif (a) {\n\n  **b**\n}\n```"),
        arguments("````\n```\n````", "```\n``\u2060`\n```"),
        arguments("`` a`b ``", "a`b"),
        arguments("[bank](https://x.example)", "bank (https://x.example)"),
        arguments(
            "[https://a.example](https://b.example)", "https://a.example (https://b.example)"),
        arguments("![](https://x.example/a.png)", "https://x.example/a.png"),
        arguments("<https://x.example> <a@b.example>", "https://x.example a@b.example"),
        arguments("[a][1]\n\n[1]: https://x.example", "a (https://x.example)"),
        arguments("See:\n\n[1]: https://x.example", "See:\n\n[1]: https://x.example"),
        arguments("<div>\n**a**<br>b", "<div>\n*a*\nb"),
        arguments("|Plan|Price|\n|-|-|\n|A|**5**|\n|B||", "Plan: A\nPrice: *5*\n\nPlan: B"),
        arguments("a\n\n---\n\nb", "a\n\n———\n\nb"),
        arguments("|a|\n|-|\n|", "|a|\n|-|\n|"),
        arguments("**a** " + "<?".repeat(101), "**a** " + "<?".repeat(101)),
        arguments("#", "#"));
  }

  @ParameterizedTest
  @MethodSource("listRenderings")
  void rendersMarkdownWithMarkers(String markdown, String expected) {
    assertThat(MarkerSyntax.renderMarkdown(markdown, UnaryOperator.identity())).isEqualTo(expected);
  }

  @Test
  void escapesTextAfterDecodingEntities() {
    String markdown = "> &lt;!channel&gt; `<!here>` [x](<a|b>)";

    assertThat(MarkerSyntax.renderMarkdown(markdown, SlackWebhookSender::escapeText))
        .isEqualTo("> &lt;!channel&gt; `&lt;!here&gt;` x (a|b)");
  }
}
