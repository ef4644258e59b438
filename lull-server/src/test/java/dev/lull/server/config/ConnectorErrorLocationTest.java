package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that a connector rejects is reported at its own key, not at the enclosing section. */
class ConnectorErrorLocationTest extends AbstractConfigTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "openai | secret  | abc            | only for the http provider",
        "http   | secret  | whsec_         | must not be empty",
        "http   | secret  | whsec_!        | not base64",
        "openai | params  | {stream: true} | must not set stream",
        "openai | params  | [1]            | must be an object",
        "openai | api_key | clé            | printable ASCII"
      })
  void reportsModelErrorAtKey(String provider, String key, String value, String reason) {
    String message =
        getErrorMessage(
            "models:",
            "  main: {provider: " + provider + ", model: m, url: 'http://127.0.0.1/m',",
            "    " + key + ": " + value + "}");

    assertThat(message).startsWith("lull.yaml:3: models.main." + key + ": ").contains(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "class: transient | status | 99  | from 200 to 599",
        "class: transient | when   | (   | regular expression is invalid",
        "status: 404      | class  | ok  | must be one of"
      })
  void reportsErrorRuleErrorAtKey(String validKeys, String key, String value, String reason) {
    String message =
        getErrorMessage(
            "models:",
            "  main: {provider: openai, model: m, errors: [{" + validKeys + ",",
            "    " + key + ": " + value + "}]}");

    assertThat(message)
        .startsWith("lull.yaml:3: models.main.errors[0]." + key + ": ")
        .contains(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "webhook                  | secret | whsec_   | must not be empty",
        "webhook                  | secret | whsec_!  | not base64",
        "telegram                 | token  | a/c      | BotFather",
        "telegram, token: \"1:a\" | secret | a b      | 1 to 256 characters",
        "slack, secret: s         | token  | clé      | printable ASCII",
        "slack, token: t          | secret | clé      | printable ASCII",
        "chatwoot, token: t       | secret | clé      | printable ASCII",
        "whatsapp, token: t, secret: s, phone_number_id: 1 | verify_token | clé      | ASCII"
      })
  void reportsChannelErrorAtKey(String typeAndValidKeys, String key, String value, String reason) {
    String message =
        getErrorMessage(
            MODELS,
            "bots:",
            "  b:",
            "    models: [main]",
            "    channel: {url: 'http://127.0.0.1/c', type: " + typeAndValidKeys + ",",
            "      " + key + ": " + value + "}");

    assertThat(message).startsWith("lull.yaml:6: bots.b.channel." + key + ": ").contains(reason);
  }
}
