package dev.lull.server.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpolatorTest {
  private static final Path CONFIG_FILE = Path.of("lull.yaml");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "${A}-${A} | a-a",
        "${A:-other} | a",
        "${UNSET:-http://x:1} | http://x:1",
        "${EMPTY:-other} | other",
        "<${EMPTY}${UNSET:-}> | <>",
        "$${A} | ${A}",
        "$${file:a} | ${file:a}",
        "${file:-other} | other",
        "$5 | $5",
        "$USD 5 | $USD 5",
        "costs ${{amount}} or $5 or $$ | costs ${{amount}} or $5 or $$"
      })
  void interpolatesReferences(String template, String expected) {
    assertThat(new Interpolator(Map.of("A", "a", "EMPTY", ""), CONFIG_FILE).interpolate(template))
        .isEqualTo(expected);
  }

  @Test
  void rejectsUndecodableValue() {
    assertThatThrownBy(
            () -> new Interpolator(Map.of("A", "caf\uFFFD\uFFFD"), CONFIG_FILE).interpolate("${A}"))
        .hasMessageContainingAll("variable A", "LC_ALL");
  }

  @Property(tries = 300, seed = "1")
  void doesNotInterpolateRecursively(@ForAll @Chars({'$', '{', '}', 'A', '\\'}) String value) {
    assertThat(new Interpolator(Map.of("A", value), CONFIG_FILE).interpolate("<${A}>"))
        .isEqualTo("<" + value + ">");
  }
}
