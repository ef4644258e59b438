package dev.lull.server.config;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The keys of {@code tools} and {@code mcp_servers}, and those with which bots and steps use them.
 */
class ToolConfigTest extends AbstractConfigTest {
  private static final String URL = "url: 'http://127.0.0.1/t'";
  private static final String MCP_SERVERS = "mcp_servers: {docs: {" + URL + "}}";
  private static final String TOOLS =
      "tools: {refund: {" + URL + "}, get_order: {mcp: docs, effect: read}}";

  @Test
  void defaultsToWriteWithoutApproval() {
    Tool tool = readTool(URL);

    assertThat(tool).usingRecursiveComparison().isEqualTo(Tool.async("t", tool.handler()));
  }

  @Test
  void readsToolKeys() {
    Tool tool =
        readTool(
            URL,
            "description: Refunds., parameters: {type: object}, effect: idempotent",
            "bind: {customer: sender.id}, timeout: 3s, retries: 1, concurrency: 4, rate: 10/30s",
            "max_result_chars: 500, approval: {unless: 'arguments.amount <= `100`'}",
            "approval_timeout: 2h, once_per: arguments.order, deduplicate: false");

    assertThat(tool)
        .usingRecursiveComparison()
        .isEqualTo(
            Tool.async("t", tool.handler())
                .description("Refunds.")
                .parameters("{\"type\": \"object\"}")
                .effect(Tool.Effect.IDEMPOTENT)
                .bind("customer", "sender.id")
                .timeout(ofSeconds(3))
                .retries(1)
                .concurrency(4)
                .rate(10, ofSeconds(30))
                .maxResultChars(500)
                .requireApprovalUnless("arguments.amount <= `100`")
                .approvalTimeout(ofHours(2))
                .oncePer("arguments.order")
                .deduplicate(false));
  }

  @Test
  void readsScalarApproval() {
    assertThat(readTool(URL, "approval: always").hasApproval()).isTrue();
    assertThat(readTool(URL, "approval: never, effect: read").hasApproval()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"p.json", "p.yaml", "'${file:p.json}'"})
  void readsParametersFromFile(String value) {
    writeFile("p.json", "{\"type\": \"object\"}");
    writeFile("p.yaml", "type: object");

    assertThat(readTool(URL, "parameters: " + value).parameters())
        .hasToString("{\"type\":\"object\"}");
  }

  @Test
  void sendsHttpRequestAsConfigured() {
    environment.put("KEY", "hunter2");
    try (StubHttpServer shop = new StubHttpServer()) {
      Path file =
          writeFile(
              "lull.yaml",
              MODELS,
              "tools: {t: {url: '" + shop.getUrl() + "/orders/{{arguments.order}}', method: put,",
              "  headers: {X-Key: '${KEY}'}, body: arguments, secret: abc}}",
              "steps: {s: {models: main, tools: t}}");
      Tool tool =
          ServerConfig.read(file, environment, shop.getTransport())
              .getFlows()
              .getSteps()
              .get(0)
              .tools()
              .get(0);
      tool.handler()
          .call(ToolRequest.builder("id", "t").arguments(Json.object().put("order", "7")).build());
      RecordedRequest request = shop.awaitRequest(0);

      assertThat(request.getMethod() + " " + request.getUri()).isEqualTo("PUT /orders/7");
      assertThat(request.getText()).isEqualTo("{\"order\":\"7\"}");
      assertThat(request.getHeader("x-key")).isEqualTo("hunter2");
      assertThat(request.getHeader("webhook-signature")).startsWith("v1,");
    }
  }

  @Test
  void readsToolKeysOfBot() {
    ServerConfig config =
        readConfig(
            MODELS,
            MCP_SERVERS,
            TOOLS,
            "bots: {b: {models: main, tools: [refund, handoff], max_tool_rounds: 3,",
            "  system_template: '{{context.order}}', context: {order: get_order}, timezone: Asia/Tokyo}}");
    Bot bot = config.getFlows().getBots().get(0);

    assertThat(bot.tools()).map(Tool::name).containsExactly("refund", "handoff");
    assertThat(bot.maxToolRounds()).isEqualTo(3);
    assertThat(bot.systemTemplate()).isEqualTo("{{context.order}}");
    assertThat(bot.context().get("order").handler()).isInstanceOf(ToolHandler.Discoverable.class);
    assertThat(bot.timezone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "retries: 1         | uri: x                       | uri | did you mean \"url\"?",
        "retries: 1         | mcps: docs                   | mcps | did you mean \"mcp\"?",
        "retries: 1         | mcp: dosc                    | mcp | unknown MCP server \"dosc\"; did you mean \"docs\"?",
        "retries: 1         | url: 'http://{{bot}}/t'      | url | variable in its scheme",
        "retries: 1         | url: 'http://h/{{argumnts.a}}' | url | did you mean \"arguments\"?",
        "mcp: docs          | url: 'http://h/t'            | url | cannot be combined with \"mcp\"",
        "mcp: docs          | method: GET                  | method | only to an HTTP tool",
        "mcp: docs          | headers: {a: b}              | headers | set in mcp_servers",
        "url: 'http://h/t'  | name: search                 | name | only with \"mcp\"",
        "url: 'http://h/t'  | method: FETCH                | method | must be one of",
        "url: 'http://h/t'  | secret: whsec_!              | secret | not base64",
        "url: 'http://h/t'  | headers: {'a b': c}          | headers | a b",
        "mcp: docs          | effect: raed                 | effect | did you mean \"read\"?",
        "mcp: docs          | parameters: {type: string}   | parameters | schema of an object",
        "mcp: docs          | parameters: p.json           | parameters | p.json: there is no such file",
        "mcp: docs          | bind: {customer: sendr.id}   | bind.customer | sendr",
        "mcp: docs          | once_per: order              | once_per | order",
        "mcp: docs          | rate: fast                   | rate | like 500/m",
        "mcp: docs          | approval: true               | approval | never, always",
        "mcp: docs          | approval: {if: x}            | approval | \"unless\" is required",
        "mcp: docs          | approval: {unless: 'arguments.a < 100'} | approval.unless | `100`",
        "mcp: docs          | approval_timeout: 1h         | approval_timeout | only with \"approval\"",
        "mcp: docs, approval_timeout: 1h | aproval: always | aproval | did you mean \"approval\"?",
        "mcp: docs, effect: read | approval: always        | approval | only to a write",
        "mcp: docs, effect: read | once_per: arguments.a   | once_per | only to a write"
      })
  void reportsToolErrorAtKey(String validKeys, String invalidKey, String keyPath, String cause) {
    assertThat(
            getErrorMessage(
                MCP_SERVERS, "tools: {t: {" + validKeys + ",", "  " + invalidKey + "}}"))
        .startsWith("lull.yaml:3: tools.t." + keyPath + ": ")
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "tools: {t: {effect: read}}                            | \"url\" or \"mcp\" is required",
        "tools: {handoff: {url: 'http://h/t'}}                 | reserved for a built-in tool",
        "tools: {get.order: {url: 'http://h/t'}}               | tool names are",
        "mcp_servers: {m: {}}                                  | \"url\" or \"command\" is required",
        "mcp_servers: {m: {url: 'http://h/m', command: [a]}}   | cannot be combined",
        "mcp_servers: {m: {url: 'http://h/m', env: {A: b}}}    | only with \"command\"",
        "mcp_servers: {m: {command: [a], headers: {A: b}}}     | only with \"url\"",
        "mcp_servers: {m: {command: python3 server.py}}        | write a list",
        "mcp_servers: {m: {command: []}}                       | command"
      })
  void reportsInvalidEntry(String text, String cause) {
    assertThat(getErrorMessage(MODELS, text)).startsWith("lull.yaml:2: ").contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "bots  | retries: 1         | tools: [refnd]            | unknown tool \"refnd\"; did you mean \"refund\"?",
        "bots  | retries: 1         | tools: [hand_off]         | did you mean \"handoff\"?",
        "bots  | retries: 1         | tools: [refund, refund]   | listed twice",
        "bots  | retries: 1         | max_tool_rounds: 0        | from 1 to 100",
        "bots  | retries: 1         | timezone: Berlin          | like Europe/Berlin",
        "bots  | retries: 1         | system_template: '{{tody}}' | did you mean \"today\"?",
        "bots  | retries: 1         | context: {a: get_order}   | needs a system_template",
        "bots  | system_template: a | context: {a: refund}      | refund is a write",
        "bots  | system: b          | system_template: a        | cannot both be set",
        "bots  | context: {a: get_order} | system_template: '{{context.b}}' | no such name",
        "steps | retries: 1         | tools: [handoff]          | for bots only",
        "steps | retries: 1         | system_template: a        | only to a bot"
      })
  void reportsFlowErrorAtKey(String section, String validKey, String invalidKey, String cause) {
    String firstLine = section + ": {f: {models: main, " + validKey + ",";

    assertThat(getErrorMessage(MODELS, MCP_SERVERS, TOOLS, firstLine, "  " + invalidKey + "}}"))
        .startsWith("lull.yaml:5: " + section + ".f." + invalidKey.split(":")[0])
        .contains(cause);
  }

  private Tool readTool(String... keys) {
    String tools = "tools: {t: {" + String.join(", ", keys) + "}}";
    return readConfig(MODELS, tools, "steps: {s: {models: main, tools: [t]}}")
        .getFlows()
        .getSteps()
        .get(0)
        .tools()
        .get(0);
  }
}
