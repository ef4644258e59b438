package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Json;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Equivalent syntax, encodings and line endings produce the same configuration. */
class ConfigSyntaxTest extends AbstractConfigTest {
  private static final String CANONICAL_CONFIG =
      MODELS + "\nbots:\n  café:\n    models: [main]\n    window: 5s\n    system: |\n      a/é😀\n";
  private static final String SCHEMA = "{\"enum\": [\"no\", \"é\", \"007\", 1.50, true, null]}";

  static Stream<String> getEquivalentConfigs() {
    return Stream.of(
        CANONICAL_CONFIG,
        "\uFEFF" + CANONICAL_CONFIG,
        CANONICAL_CONFIG.replace("\n", "\r\n"),
        "---\n" + CANONICAL_CONFIG.replace("5s", "5 s  # quiet"),
        CANONICAL_CONFIG.replace("5s", "5\u00A0s"),
        CANONICAL_CONFIG.replace("5s", "${WINDOW:-5s}"),
        "x-wait: &wait 5s\n" + CANONICAL_CONFIG.replace("5s", "*wait"),
        "x-a: &a {window: 5s, system: other}\nx-b: &b {window: 1s}\n"
            + CANONICAL_CONFIG.replace("window: 5s", "<<: [*a, *b]"),
        "{\n\t\"models\":{\"main\":{\"provider\":\"openai\",\"model\":\"m\",\"timeout\":null}},\n"
            + "\t\"bots\": {\"caf\\u00e9\": {\"models\": [\"main\"], \"window\": \"5s\",\n"
            + "\t\t\"system\": \"a\\/\\u00e9\\ud83d\\ude00\\n\"}}}");
  }

  @ParameterizedTest
  @MethodSource("getEquivalentConfigs")
  void readsSameBotFromEquivalentSyntax(String file) {
    Bot bot = readConfig(file).getFlows().getBots().get(0);

    assertThat(List.of(bot.name(), bot.window(), bot.system()))
        .containsExactly("café", Duration.ofSeconds(5), "a/é😀\n");
  }

  @Test
  void readsAmbiguousScalarsAsStrings() {
    ServerConfig config =
        readConfig(
            MODELS,
            "bots: {no: {models: [main], system: no, fallback: [{when: 010, output: 1.50}]}}");
    Bot bot = config.getFlows().getBots().get(0);

    assertThat(List.of(bot.name(), bot.system())).containsOnly("no");
    assertThat(bot.fallbacks().get(0).when()).isEqualTo("010");
    assertThat(bot.fallbacks().get(0).output()).isEqualTo("1.50");
  }

  @Test
  void interpolatesVariableAsLiteralText() {
    environment.put("PROMPT", "a\"}, window: 9s # ${OTHER} $1");

    Bot bot =
        readConfig(MODELS, "bots: {b: {models: main, system: '${PROMPT}'}}")
            .getFlows()
            .getBots()
            .get(0);

    assertThat(bot.system()).isEqualTo(environment.get("PROMPT"));
  }

  @Test
  void acceptsManyAliasesOfOneAnchor() {
    StringBuilder bots = new StringBuilder("x-defaults: &defaults {models: [main]}\nbots:");
    for (int i = 0; i < 100; i++) {
      bots.append("\n  b").append(i).append(": *defaults");
    }

    assertThat(readConfig(MODELS, bots.toString()).getFlows().getBots()).hasSize(100);
  }

  @Test
  void readsSameSchemaFromEveryFormat() {
    writeFile("clean.json", SCHEMA);
    writeFile("notepad.json", "\uFEFF" + SCHEMA.replace(" ", "\r\n\t"));
    writeFile("schema.yml", "\uFEFFenum: [no, é, 007, 1.50, True, ~]\r");

    assertThat(Stream.of("clean.json", "notepad.json", "schema.yml", SCHEMA, "'" + SCHEMA + "'"))
        .map(this::readSchema)
        .containsOnly(Json.parse(SCHEMA));
  }

  private JsonNode readSchema(String value) {
    ServerConfig config = readConfig(MODELS, "steps: {s: {models: [main], schema: " + value + "}}");
    return config.getFlows().getSteps().get(0).schema();
  }
}
