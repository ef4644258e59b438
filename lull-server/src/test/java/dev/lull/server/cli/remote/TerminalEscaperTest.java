package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;

class TerminalEscaperTest {
  @Property(seed = "7", tries = 300)
  void escapesControlCharactersAndPreservesJson(
      @ForAll @CharRange(from = 0, to = 0xff) @CharRange(from = 0x2020, to = 0x2070) String text) {
    assertThat(TerminalEscaper.escapeLine(text).chars()).noneMatch(Character::isISOControl);
    assertThat(Json.parse(TerminalEscaper.escapeLine(TextNode.valueOf(text).toString())).asText())
        .isEqualTo(text);
  }

  @Example
  void preservesNonLatinScriptsAndJoinedEmoji() {
    String text = "Zoë 你好 می\u200cخواهم 👩\u200d💻 $1 \\";

    assertThat(TerminalEscaper.escapeLine(text)).isEqualTo(text);
  }

  @Example
  void truncatesAtCodePointBoundary() {
    assertThat(TextTable.truncate("😀😀😀", 2)).isEqualTo("😀😀...");
    assertThat(TextTable.truncate("😀😀", 2)).isEqualTo("😀😀");
  }
}
