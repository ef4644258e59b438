package dev.lull.connectors.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.LullException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpUrlTest {

  @ParameterizedTest
  @CsvSource({
    "https://a.example, a.example, 443, /",
    "HTTP://my_bot:81/a/b?c=d#e, my_bot, 81, /a/b?c=d",
    "http://me:pw@[::1]/é, [::1], 80, /%C3%A9"
  })
  void parsesHostPortAndTarget(String url, String host, int port, String target) {
    HttpUrl parsed = HttpUrl.parse(url);

    assertThat(parsed.getHost()).isEqualTo(host);
    assertThat(parsed.getPort()).isEqualTo(port);
    assertThat(parsed.getRequestTarget()).isEqualTo(target);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a.example/hidden",
        "localhost:8080/hidden",
        "file:///hidden",
        "http:///hidden",
        "http://a.example:99999/hidden",
        "http://a.example:hidden/",
        "http://a.example/hidden\n",
        "http://a.example/hidden path",
        "http://a.example/hidden%zz"
      })
  void rejectsInvalidUrlWithoutQuotingIt(String url) {
    assertThatThrownBy(() -> HttpUrl.parse(url))
        .isInstanceOf(LullException.class)
        .hasMessageStartingWith("url ")
        .hasMessageNotContaining("hidden");
  }

  @Test
  void appendsPathBeforeQueryAndPrintsOnlyHost() {
    HttpUrl parsed =
        HttpUrl.parse("https://me:pw@a.example/v1/?k=1")
            .appendPath("/x")
            .withParameter("q", "a b&c");

    assertThat(parsed.getRequestTarget()).isEqualTo("/v1/x?k=1&q=a%20b%26c");
    assertThat(parsed).hasToString("a.example");
  }
}
