package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.HTTP;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.LullException;
import dev.lull.view.Outcome;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProviderSettingsTest extends AbstractProviderTest {

  static Stream<Arguments> listInvalidSettings() {
    return Stream.of(
        arguments(OPENAI, createValidSettings().model(null), "model is required"),
        arguments(ANTHROPIC, createValidSettings().model(" "), "model is required"),
        arguments(GEMINI, createValidSettings().model(null), "model is required"),
        arguments(HTTP, createValidSettings(), "url is required"),
        arguments(OPENAI, createValidSettings().secret(KEY), "did you mean api_key"),
        arguments(
            OPENAI,
            createValidSettings().params(parseJson("{'stream':true}")),
            "must not set stream"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("listInvalidSettings")
  void rejectsSettingsInvalidForProvider(
      ProviderType type, ProviderSettings.Builder builder, String expectedMessage) {
    assertRejected(() -> type.create(server.getTransport(), builder.build()), expectedMessage);
  }

  @Test
  void rejectsInvalidValueInSetter() {
    assertRejected(() -> settings.url("a.example/" + KEY), "url must");
    assertRejected(() -> settings.apiKey(KEY + "\n"), "api_key must contain only printable ASCII");
    assertRejected(() -> settings.apiKey(KEY + " "), "api_key must not start or end with a space");
    assertRejected(() -> settings.params(parseJson("[]")), "params must be an object");
  }

  @ParameterizedTest
  @CsvSource({
    ",, TRANSIENT, requires a status",
    "42,, TRANSIENT, from 200 to 599",
    ", (, TRANSIENT, regular expression is invalid",
    "429,, OK, class must be one of"
  })
  void rejectsInvalidErrorRule(
      Integer status, String regex, Outcome outcome, String expectedMessage) {
    assertRejected(() -> ErrorRule.of(status, regex, outcome), expectedMessage);
  }

  @Test
  void usesDefaultHostOfEachProvider() {
    ProviderSettings defaults = createValidSettings().build();

    assertThat(new OpenAiAdapter(defaults).getBaseUrl()).hasToString("api.openai.com");
    assertThat(new AnthropicAdapter(defaults).getBaseUrl()).hasToString("api.anthropic.com");
    assertThat(new GeminiAdapter(defaults).getBaseUrl())
        .hasToString("generativelanguage.googleapis.com");
  }

  @Test
  void omitsSecretsFromToString() {
    assertThat(settings.secret(KEY).build()).hasToString("ProviderSettings{model=m}");
  }

  private static void assertRejected(ThrowingCallable action, String expectedMessage) {
    assertThatThrownBy(action)
        .isInstanceOf(LullException.class)
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining(KEY);
  }

  private static ProviderSettings.Builder createValidSettings() {
    return ProviderSettings.builder().model("m");
  }
}
