package dev.lull.connectors.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.LullException;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Proxy selection, which opens no connection. */
class ProxySettingsTest {
  @Test
  void selectsVariableBySchemeAndPrefersLowerCase() {
    Map<String, String> environment =
        Map.of(
            "https_proxy", "lower.example:1",
            "HTTPS_PROXY", "http://upper.example:2",
            "http_proxy", " ",
            "HTTP_PROXY", "http://me:secret@plain.example:3/");

    assertThat(findProxy(environment, "https://a.example")).contains("lower.example:1");
    assertThat(findProxy(environment, "http://a.example")).contains("plain.example:3");
    assertThat(findProxy(Map.of("HTTP_PROXY", "p.example:1"), "https://a.example")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                    | a.example           | true",
        "''                    | LocalHost:8080      | false",
        "''                    | app.localhost       | false",
        "''                    | 127.8.0.1           | false",
        "''                    | [::1]:8080          | false",
        "''                    | 127.0.0.1.example   | true",
        "*                     | 192.0.2.1           | false",
        "b.example, A.example  | a.example           | false",
        "a.example             | api.a.example.      | false",
        ".a.example            | a.example           | false",
        "*.a.example           | api.a.example       | false",
        "a.example             | data.example        | true",
        "a.example:443         | a.example           | false",
        "a.example:8443        | a.example           | true",
        "192.0.2.0/25          | 192.0.2.127         | false",
        "192.0.2.0/25          | 192.0.2.128         | true",
        "2.1                   | 192.0.2.1           | true",
        "2001:db8::/32         | [2001:db8::5]       | false",
        "[2001:db8::5]:443     | [2001:db8:0::5]     | false",
        "::/0                  | 192.0.2.1           | true",
        ",,/,:,.,192.0.2.1/99  | 192.0.2.1           | true"
      })
  void bypassesProxyForLoopbackAndNoProxyEntries(String noProxy, String host, boolean isProxied) {
    Map<String, String> environment = Map.of("HTTPS_PROXY", "p.example:1", "NO_PROXY", noProxy);

    assertThat(findProxy(environment, "https://" + host).isPresent()).isEqualTo(isProxied);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socks5://me:s3cret@p.example:1",
        "https://me:s3cret@p.example:1",
        "http://s3cret:12/34@p.example:1",
        "http://me:s3cret%zz@p.example:1",
        "http://me:s3cret"
      })
  void rejectsInvalidUrlWithoutQuotingIt(String proxyUrl) {
    assertThatThrownBy(() -> findProxy(Map.of("HTTPS_PROXY", proxyUrl), "https://a.example"))
        .isInstanceOf(LullException.class)
        .hasMessageStartingWith("HTTPS_PROXY must have the form")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  private static Optional<String> findProxy(Map<String, String> environment, String url) {
    return new ProxySettings(environment).findProxy(HttpUrl.parse(url)).map(HttpUrl::toString);
  }
}
