package dev.lull.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class PercentEncodingTest {
  @Test
  void decodesUtf8EscapesAndKeepsPlusSign() {
    assertThat(PercentEncoding.decodeComponent("a+b%20%2B%C3%A9%252B")).isEqualTo("a+b +é%2B");
  }

  @Test
  void rejectsIncompleteEscape() {
    assertThatIllegalArgumentException().isThrownBy(() -> PercentEncoding.decodeComponent("100%"));
  }
}
