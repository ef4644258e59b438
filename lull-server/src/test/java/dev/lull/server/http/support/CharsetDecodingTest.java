package dev.lull.server.http.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CharsetDecodingTest {
  @Property(seed = "1", tries = 200)
  void decodesAnyUrlEncodedText(@ForAll String text) {
    String encoded = URLEncoder.encode(text, UTF_8);

    assertThat(CharsetDecoding.decodeQueryComponent(encoded)).isEqualTo(text);
    assertThat(CharsetDecoding.decodePathSegment(encoded.replace("+", "%20"))).isEqualTo(text);
  }

  @Test
  void preservesPlusSignInPath() {
    assertThat(CharsetDecoding.decodePathSegment("+4915112345678")).isEqualTo("+4915112345678");
  }

  @ParameterizedTest
  @ValueSource(strings = {"100%", "%zz", "%4", "Jos%E9", "%ED%A0%80"})
  void rejectsMalformedEncoding(String segment) {
    assertThatThrownBy(() -> CharsetDecoding.decodePathSegment(segment))
        .hasMessageContaining("percent-encoded UTF-8");
  }
}
