package dev.lull.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Bot;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private Path file;

  @BeforeEach
  void resolveConfigFile(@TempDir Path directory) {
    file = directory.resolve("lull.yaml");
  }

  @Test
  void acceptsGeneratedConfigInCheck() {
    assertThat(runWithConfig("init")).isZero();
    assertThat(runWithConfig("check")).isZero();

    assertThat(out.toString()).contains("bot support", "step triage", "is valid");
    assertThat(file.getParent()).isDirectoryNotContaining("glob:**.{db,token}");
  }

  @Test
  void keepsExistingFileInInit() throws IOException {
    Files.writeString(file, "mine");

    assertThat(runWithConfig("init")).isEqualTo(1);
    assertThat(file).hasContent("mine");
    assertThat(err.toString()).contains("already exists");
  }

  @Test
  void printsWorstCaseInCheck() throws IOException {
    Files.writeString(
        file,
        "models: {a: {provider: openai, model: m}, b: {provider: openai, model: m, timeout: 5s}}\n"
            + "bots: {c: {models: a, max_discards: 2, max_wait: 5s, budget: 20s}}\n"
            + "steps: {s: {models: [a, b], retries: 2, repairs: 1, budget: 45s, schema: {}}}");

    assertThat(runWithConfig("check")).isZero();
    assertThat(out.toString())
        .contains("45s for a, then b (5s a call)", "8 calls and 45s a run", "no fallback rule")
        .contains("2 calls and 20s a turn; 6 calls and 75s a reply")
        .containsOnlyOnce("up to " + Bot.MAX_PROMPT_REDUCTIONS + " more calls a turn");
  }

  @Test
  void printsWorstCaseAndEffectsOfWorkflowInCheck() throws IOException {
    Files.writeString(
        file,
        String.join(
            "\n",
            "models: {a: {provider: openai, model: m}}",
            "tools: {refund: {url: 'http://127.0.0.1/', approval: always}}",
            "destinations: {team: {type: slack, url: 'http://127.0.0.1/'}}",
            "steps: {s: {models: a, budget: 20s}, agent: {models: a, tools: refund, max_tool_rounds: 1}}",
            "workflows:",
            "  chain: {tasks: {a: {step: s}, b: {step: s, needs: a}, c: {step: s}}}",
            "  claim:",
            "    budget: 90s",
            "    tasks:",
            "      decide: {step: agent}",
            "      pay: {tool: refund, for_each: input.orders, needs: decide}",
            "      receipt: {wait_for: paid, timeout: 2h}",
            "      tell: {send: team, after: [pay, receipt]}"));

    assertThat(runWithConfig("check")).isZero();
    assertThat(out.toString())
        .containsSubsequence(
            "workflow chain",
            "6 model calls and 40s a run",
            "workflow claim",
            "90s, shared by 4 tasks",
            "4 model calls, 1016 tool calls, 1 send and 90s a run, with 1000 elements",
            "task decide, refund: sent at most once; approval always",
            "task pay, for each element, refund: sent at most once",
            "task receipt, up to 2h for paid",
            "task tell, to team: an unsure send is a dead letter");
  }

  @Test
  void listsWritesAndToolCallLimitInCheck() throws IOException {
    Files.writeString(
        file,
        String.join(
            "\n",
            "models: {a: {provider: openai, model: m}}",
            "mcp_servers: {shop: {command: [touch, '" + file.resolveSibling("started") + "']}}",
            "tools:",
            "  lookup: {mcp: shop, effect: read}",
            "  refund: {mcp: shop, once_per: arguments.order, approval: {unless: arguments.small}}",
            "  move: {mcp: shop, effect: idempotent, deduplicate: false}",
            "  close: {mcp: shop, approval: always}",
            "bots: {c: {models: a, tools: [refund, handoff], max_tool_rounds: 2, max_discards: 1,",
            "  system_template: '{{context.order}}', context: {order: lookup}}}",
            "steps: {s: {models: a, tools: [move, close]}}"));

    assertThat(runWithConfig("check")).isZero();
    assertThat(out.toString())
        .containsSubsequence(
            "6 model calls, 33 tool calls and 1m a turn; 12 model calls, 66 tool calls and",
            "Reads               handoff, lookup",
            "refund: sent at most once; approval unless arguments.small; once per arguments.order",
            "18 model calls, 128 tool calls and 1m a run",
            "move: idempotent, resent with the same key; no approval; equal calls are not dedup",
            "close: sent at most once; approval always");
    assertThat(err.toString()).isEmpty();
    assertThat(file.resolveSibling("started")).doesNotExist();
  }

  @Test
  void warnsOfTemplateTagInPlainSystemPrompt() throws IOException {
    Files.writeString(
        file,
        "models: {a: {provider: openai, model: m}}\n"
            + "bots: {c: {models: a, system: 'Today is {{today}}.'}}\n"
            + "steps: {s: {models: a, system: '{{title}}'}, t: {models: a, system: '{a: {b: 1}}'}}");

    assertThat(runWithConfig("check")).isZero();
    assertThat(err.toString())
        .hasLineCount(2)
        .containsSubsequence(
            "bots.c.system", "{{today}}", "use system_template", "steps.s.system", "use prompt");
  }

  @Test
  @Timeout(60)
  void exitsServeWhenNewerLullMigratesDatabase() throws Exception {
    Files.writeString(
        file,
        "server: {port: 0}\nmodels: {a: {provider: http, url: 'http://127.0.0.1:1'}}\nsteps: {s: {models: a}}");
    CompletableFuture<Integer> exitCode =
        CompletableFuture.supplyAsync(() -> runWithConfig("serve"));
    await().forever().until(() -> out.toString().contains("is serving") || exitCode.isDone());

    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + file.resolveSibling("lull.db"));
        Statement statement = database.createStatement()) {
      statement.execute("INSERT INTO lull_format VALUES (1000)");
    }

    assertThat(exitCode.get()).isEqualTo(1);
    assertThat(err.toString()).startsWith("lull: ").contains("newer Lull", "1000");
  }

  @Test
  void printsOneLineAndExitsWith3OnConfigError() throws IOException {
    Files.writeString(file, "leese: 5s");

    assertThat(runWithConfig("serve")).isEqualTo(3);
    assertThat(err.toString().lines())
        .containsExactly("lull: " + file + ":1: leese: unknown key; did you mean \"lease\"?");
  }

  @Test
  void suggestsInitWhenConfigIsMissing() {
    assertThat(runWithConfig("check")).isEqualTo(3);
    assertThat(err.toString()).contains("lull init --config " + file);
  }

  @Test
  void exitsWith2OnUsageError() {
    assertThat(runCommand("serv")).isEqualTo(2);
    assertThat(err.toString()).contains("serve");
  }

  @Test
  void rejectsUndecodableArgument() {
    assertThat(runCommand("runs", "submit", "triage", "caf\uFFFD\uFFFD", "{}")).isEqualTo(2);
    assertThat(err.toString()).contains("LC_ALL");
  }

  @Test
  void printsExamplesInHelp() {
    assertThat(runCommand()).isZero();
    assertThat(runCommand("serve", "--help")).isZero();

    assertThat(out.toString()).contains("Exit codes", "lull serve --config");
  }

  private int runWithConfig(String command) {
    return runCommand(command, "--config", file.toString());
  }

  private int runCommand(String... arguments) {
    return LullCommand.run(
        Map.of(),
        InputStream.nullInputStream(),
        new PrintWriter(out),
        new PrintWriter(err),
        arguments);
  }
}
