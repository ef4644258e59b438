package dev.lull.connectors.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private final Redactor redactor =
      Redactor.of(
          HttpUrl.parse(
              "https://me:open%20sesame@a.example/customer-support/Xk29fj3Ldk20aQ?token=lowercaseword"),
          "sk-a/b+c=1234",
          "ollama",
          null);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sk-a/b+c=1234",
        "sk-a\\/b+c=1234",
        "sk-a%2Fb%2Bc%3D1234",
        "open sesame",
        "bWU6b3BlbiBzZXNhbWU=",
        "Xk29fj3Ldk20aQ",
        "lowercaseword"
      })
  void masksSecretInErrorsAndOutput(String secret) {
    assertThat(redactor.formatReason("bad " + secret + ".")).isEqualTo("bad [redacted].");
    assertThat(redactor.redactOutput("it is " + secret)).isEqualTo("it is [redacted]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ollama", "customer-support"})
  void masksPlainWordOnlyInErrors(String word) {
    assertThat(redactor.formatReason(word)).isEqualTo("[redacted]");
    assertThat(redactor.redactOutput(word)).isEqualTo(word);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CustomerSupport",
        "customerSupportTeamEMEA",
        "CUSTOMERSUPPORT",
        "Level2Support2022",
        "B2BSalesQ3Report",
        "202207011000"
      })
  void keepsUrlNameInOutput(String name) {
    Redactor urlRedactor =
        Redactor.of(HttpUrl.parse("https://a.example/hook/" + name + "?to=" + name));
    String answer = "{\"team\":\"" + name + "\",\"path\":\"/hook/" + name + "\"}";

    assertThat(urlRedactor.redactOutput(Json.parse(answer))).hasToString(answer);
    assertThat(urlRedactor.formatReason(name)).isEqualTo("[redacted]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3f2b8c1e-7a4d-4e9b-b6c2-123456abcdef",
        "aaabbb111222cccddd333444eeefff55",
        "QxTbnRkWzpLmVcHdsJfGyKwe"
      })
  void masksPathTokenInOutput(String token) {
    Redactor urlRedactor = Redactor.of(HttpUrl.parse("https://a.example/hook/" + token));

    assertThat(urlRedactor.redactOutput("it is " + token)).isEqualTo("it is [redacted]");
  }

  @Test
  void masksJsonEscapedSecret() {
    Redactor escapedRedactor =
        Redactor.of(HttpUrl.parse("https://a.example"), "open\t\"sesame\"\\");

    assertThat(escapedRedactor.formatReason("bad open\\t\\\"sesame\\\"\\\\."))
        .isEqualTo("bad [redacted].");
  }

  @Test
  void masksJsonKeysAndStringsAndKeepsNumbers() {
    String json = "{\"open sesame\":[1.50,null,{\"a\":\"open sesame\"}]}";

    assertThat(redactor.redactOutput(Json.parse(json)))
        .hasToString(json.replace("open sesame", "[redacted]"));
  }

  @Test
  void masksSecretBeforeTruncatingReason() {
    String reason =
        redactor.formatReason("a\r\n\u0000b" + "x".repeat(490) + "sk-a/b+c=1234 and more");

    assertThat(reason).startsWith("a bx").endsWith("x[redact...").hasSize(503);
  }
}
