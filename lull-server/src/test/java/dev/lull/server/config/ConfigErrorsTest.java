package dev.lull.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every error reports its file, line and cause. */
class ConfigErrorsTest extends AbstractConfigTest {
  private static final String BOT = "bots:\n  b:\n    models: [main]\n    ";
  private static final String STEP = "steps:\n  s:\n    models: [main]\n    ";

  static Stream<Arguments> getInvalidConfigs() {
    return Stream.of(
        arguments(BOT + "windwo: 1s", 5, "bots.b.windwo: unknown key; did you mean \"window\"?"),
        arguments(BOT + "debounce: 1s", 5, "unknown key; the nearest is"),
        arguments("bots:\n  b:\n    model: main", 4, "did you mean \"models\"?"),
        arguments("bots:\n  b:\n    window: 1s", 3, "bots.b: \"models\" is required"),
        arguments("destination: {}\nalerts: [team]", 2, "did you mean \"destinations\"?"),
        arguments(
            "bots: {b: {models: [mian]}}", 2, "unknown model \"mian\"; did you mean \"main\""),
        arguments("alerts: [team]", 2, "unknown destination \"team\"; none is defined"),
        arguments(BOT + "window: 5", 5, "5 has no unit"),
        arguments(BOT + "window:", 5, "the value is missing"),
        arguments(BOT + "retries: 99", 5, "retries must be from 0 to 20"),
        arguments(BOT + "retries: 1.5", 5, "expected an integer"),
        arguments(BOT + "head_start: maybe", 5, "expected true or false"),
        arguments(BOT + "window: 1s\n    window: 2s", 6, "already set on line 5"),
        arguments(BOT + "system: ${UNSET}", 5, "the environment variable UNSET is not set"),
        arguments(BOT + "system: ${A:b}", 5, "${NAME:-default}"),
        arguments(BOT + "system: {{name}}", 5, "put quotes around"),
        arguments(BOT + "system: Note: be brief", 5, "quote text that holds"),
        arguments(BOT + "system: \"open\n    window: 1s", 5, "unclosed quote"),
        arguments(BOT + "system: \"\\d+\"", 5, "use single quotes"),
        arguments(BOT + "system: a\u0001", 5, "U+0001"),
        arguments("bots:\n\tb: {}", 3, "no tab"),
        arguments("server:\n\u00A0\u00A0port: 1", 3, "line 3 contains a no-break space"),
        arguments("server:\n  host:\u00A0a # b\n  port: 1", 4, "line 3 contains a no-break space"),
        arguments("bots:\n  b:\n    models: [main]\n   window: 1s", 5, "indentation"),
        arguments("bots: {a b: {models: [main]}}", 2, "bot names are"),
        arguments("server: {port: ${PORT}}", 2, "put quotes around \"${NAME}\""),
        arguments("server: {port: 70000}", 2, "from 0 to 65535"),
        arguments("server: {host: 'localhost:80'}", 2, "without a port"),
        arguments("server: &a {<<: *a}", 2, "inside itself"),
        arguments(BOT + "fallback: {when: '(', output: x}", 5, "is not an RE2 pattern"),
        arguments(STEP + "schema: {type: object, requird: [a]}", 5, "requird"),
        arguments(STEP + "prompt: '{{#open}}'", 5, "the template is malformed"),
        arguments(STEP + "schema: {type: object}\n    fallback: {output: 1}", 6, "rule 1"),
        arguments(BOT + "retries: 0\n    budget: 10ms", 6, "bots.b.budget: a budget of 10ms"),
        arguments("steps:\n  a.b:\n    retries: 0\n    models: []", 5, "steps.a.b.models: "),
        arguments("destinations:\n  d:\n    type: slack\n    url: nowhere", 5, "url must"),
        arguments("tokens: {a: {secret: $APP_TOKEN, role: client}}", 2, "with braces"),
        arguments("database: $DATABASE_URL", 2, "with braces"),
        arguments("database: $HOME/lull.db", 2, "with braces"),
        arguments("database: ~/lull.db", 2, "only a shell expands ~"),
        arguments("lease: 10ms", 2, "lease must be at least 1s"),
        arguments("database_schema: lull", 2, "only PostgreSQL"),
        arguments("tokens: {a: {secret: s, role: admin}}", 2, "client, reviewer, operator"),
        arguments("tokens: {a: {secret: '', role: client}}", 2, "the value is empty"),
        arguments(
            "steps: {s: {models: main, schema: x.json}}", 2, "x.json: there is no such file"));
  }

  @ParameterizedTest
  @MethodSource("getInvalidConfigs")
  void reportsLineAndCauseOfError(String text, int line, String cause) {
    assertThat(getErrorMessage(MODELS, text))
        .startsWith("lull.yaml:" + line + ": ")
        .contains(cause);
  }

  @Test
  void reportsLineInsideSchemaFile() {
    writeFile("s.json", "{", "  \"type\": \"object\",", "}");

    assertThat(getErrorMessage(MODELS, "steps: {s: {models: main, schema: s.json}}"))
        .contains("lull.yaml:2", "s.json", "line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "models: {m: {provider: openai, model: m, api_key:hunter2}}",
        "models: {m: {provider: openai, model: m, api_key: *hunter2}}",
        "models: {m: {provider: openai, model: m, api_key: \"hunter2}}",
        "models: {m: {provider: openai, model: m, api_key: [hunter2]}}",
        "models: {m: {provider: openai, model: m, api_kye: hunter2}}",
        "models: {m: {provider: openai, model: m, api_key: \"hunter2\\nx\"}}",
        "models: {m: {provider: '${SECRET}'}}",
        "tokens: {a: hunter2}",
        "tokens: {a: {secret: hunter2 x, role: client}}",
        "tokens: {a: {secret: hunter2, role: client}, b: {secret: hunter2, role: operator}}",
        "destinations: {d: {type: slack, url: 'hooks.example/hunter2'}}",
        "destinations: {d: {type: slack, url: 'https://hooks.example/hunter2 x'}}",
        "tools: {t: {url: 'https://shop.example/hunter2 x/{{id}}'}}",
        "tools: {t: {url: 'https://shop.example', headers: {Authorization: \"hunter2\\nx\"}}}",
        "mcp_servers: {m: {url: 'https://docs.example', headers: {X-Key: \"hunter2\\nx\"}}}",
        "mcp_servers: {m: {command: server --key hunter2}}",
        "database: mysql://lull:hunter2@db/lull",
        "database: postgres://lull:hunter2%zz@db/lull",
        "database: postgres://lull:hunter2/x@db/lull",
        "database: host=db password=hunter2"
      })
  void omitsSecretsFromErrors(String text) {
    environment.put("SECRET", "hunter2");

    assertThat(getErrorMessage(text)).startsWith("lull.yaml:1: ").doesNotContain("hunter2");
  }
}
