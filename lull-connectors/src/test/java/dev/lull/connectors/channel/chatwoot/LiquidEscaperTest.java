package dev.lull.connectors.channel.chatwoot;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class LiquidEscaperTest {

  @Property(tries = 500, seed = "1")
  void escapesDelimitersWithoutVisibleChange(
      @ForAll @Chars({'{', '}', '%', '`', 'a', '$', '\n'}) String text) {
    String escaped = LiquidEscaper.escape(text);

    assertThat(escaped).doesNotContain("{%");
    assertThat(escaped.replaceAll("(?s)`.*?`", " ")).doesNotContain("{{");
    assertThat(escaped.replace("\u2060", "")).isEqualTo(text);
  }

  @Test
  void leavesInlineCodeUnchanged() {
    assertThat(LiquidEscaper.escape("Write `{{name}}`")).isEqualTo("Write `{{name}}`");
  }
}
