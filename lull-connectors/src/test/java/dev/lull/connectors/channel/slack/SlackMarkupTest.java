package dev.lull.connectors.channel.slack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.webhook.SlackWebhookSender;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlackMarkupTest {

  @ParameterizedTest
  @CsvSource({
    "<@UBOT> ask <@U2> in <#C1|help>, @assistant ask @U2 in #help",
    "<!here> <!subteam^S1|@ops>, @here @ops",
    "<http://a.example|a.example> <mailto:a@b.example|a@b.example>, a.example a@b.example",
    "<https://a.example/?a=1&amp;b=$2|the docs>, the docs (https://a.example/?a=1&b=$2)"
  })
  void convertsMarkupToPlainText(String markup, String expected) {
    assertThat(SlackMarkup.toPlainText(markup, "UBOT")).isEqualTo(expected);
  }

  @Property(tries = 300, seed = "1")
  void reversesEscaping(@ForAll @Chars({'<', '>', '&', ';', 'l', 't', '|', '@', '$'}) String text) {
    assertThat(SlackMarkup.toPlainText(SlackWebhookSender.escapeText(text), "UBOT"))
        .isEqualTo(text);
  }
}
