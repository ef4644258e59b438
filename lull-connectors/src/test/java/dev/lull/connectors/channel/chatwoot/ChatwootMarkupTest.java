package dev.lull.connectors.channel.chatwoot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.internal.markdown.MarkdownFragments;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ChatwootMarkupTest {
  static Stream<Arguments> listRewrites() {
    return Stream.of(
        arguments("# A\n\n**b** `c`\n- d", "# A\n\n**b** `c`\n- d"),
        arguments(
            "See [**our** bank](https://x.example \"t\").",
            "See **our** bank (https://x.example)."),
        arguments("> ![logo](https://x.example/a.png)", "> logo (https://x.example/a.png)"),
        arguments(
            "[a][1]\n\n[1]: https://x.example", "a (https://x.example)\n\n[1] : https://x.example"),
        arguments("[![a](b)](c)", "![a] (b) (c)"),
        arguments(
            "```\nhandlers[0](event)\nif a[0]:\n```", "```\nhandlers[0] (event)\nif a[0]:\n```"),
        arguments("<a href=x>bank</a>", "<\u2060a href=x>bank</a>"));
  }

  @ParameterizedTest
  @MethodSource("listRewrites")
  void keepsMarkdownAndExposesLinkTargets(String markdown, String expected) {
    assertThat(ChatwootMarkup.renderContent(markdown, ReplyFormat.MARKDOWN)).isEqualTo(expected);
  }

  @Test
  void escapesSyntaxButNotUrlsInPlainFormat() {
    String text = "# a\n1. *b* _c_ d_e [f](g) https://x.example/a_/~b R&D 3.5";

    assertThat(ChatwootMarkup.renderContent(text, ReplyFormat.PLAIN))
        .isEqualTo("\\# a\n1\\. \\*b\\* \\_c\\_ d_e \\[f\\](g) https://x.example/a_/~b R&D 3.5");
  }

  @Property(tries = 1000, seed = "1")
  void leavesNoLinkWithHiddenTarget(
      @ForAll("generateMarkdown") String text, @ForAll ReplyFormat format) {
    String content = ChatwootMarkup.renderContent(text, format);
    String html = HtmlRenderer.builder().build().render(Parser.builder().build().parse(content));

    // An autolink is its own label.
    assertThat(html.replaceAll("<a href=\"[^\"]*\">\\w+:[^<]*</a>", ""))
        .doesNotContain("<a href", "<img src");
  }

  @Provide
  Arbitrary<String> generateMarkdown() {
    return MarkdownFragments.generateDocuments();
  }
}
