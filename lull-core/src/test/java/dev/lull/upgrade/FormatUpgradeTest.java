package dev.lull.upgrade;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Message;
import dev.lull.Query;
import dev.lull.Runs;
import dev.lull.TestLull;
import dev.lull.fixtures.Postgres;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.view.Attempt;
import dev.lull.view.ConversationSummary;
import dev.lull.view.ConversationView;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import dev.lull.view.Turn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens the databases that released versions wrote. See {@code formats/README.md}. */
class FormatUpgradeTest implements FixtureConfiguration.RemoteServices {
  private static final Query ALL = Query.all().limit(1000);

  /** Format 1's fixture has no run that a rule answered. The second edit must not count as one. */
  private static final String FALLBACK_RUN_EDITS =
      "UPDATE lull_runs SET doc = replace(doc, '\"source\":\"primary\"', '\"source\":\"fallback\"')"
          + " WHERE name = 'run-approved';\n"
          + "UPDATE lull_runs SET doc = replace(doc, '\"input\":{', '\"input\":{\"source\":\"fallback\",')"
          + " WHERE name = 'run-rejected';\n";

  /** The calls, sends and final states of each conversation, subject and alert topic. */
  private final Map<String, List<String>> resultsByKey = new TreeMap<>();

  private String dump;

  @ParameterizedTest
  @ValueSource(ints = 1)
  void finishesStoredWorkOnSqlite(int format, @TempDir Path directory) throws Exception {
    Path file = directory.resolve("lull.db");
    loadDump("jdbc:sqlite:" + file, readFixture(format, "sqlite.sql"));
    checkUpgrade(Lull.builder().database(file), format, "sqlite");
  }

  @ParameterizedTest
  @ValueSource(ints = 1)
  void finishesStoredWorkOnPostgres(int format) throws Exception {
    String database = Postgres.getSharedCluster().createDatabase();
    loadDump(Postgres.getSharedCluster().getJdbcUrl(database), readFixture(format, "postgres.sql"));
    try (HikariDataSource pool = Postgres.getSharedCluster().createPool(database, 4)) {
      checkUpgrade(Lull.builder().database(pool), format, "postgres");
    }
  }

  @Test
  void indexesStoredFallbackRunsOnSqlite(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("lull.db");
    loadDump("jdbc:sqlite:" + file, readFixture(1, "sqlite.sql") + FALLBACK_RUN_EDITS);
    checkFallbackRuns(Lull.builder().database(file));
  }

  @Test
  void indexesStoredFallbackRunsOnPostgres() throws Exception {
    String database = Postgres.getSharedCluster().createDatabase();
    loadDump(
        Postgres.getSharedCluster().getJdbcUrl(database),
        readFixture(1, "postgres.sql") + FALLBACK_RUN_EDITS);
    try (HikariDataSource pool = Postgres.getSharedCluster().createPool(database, 4)) {
      checkFallbackRuns(Lull.builder().database(pool));
    }
  }

  private void checkFallbackRuns(LullBuilder builder) {
    try (TestLull node = new FixtureConfiguration(this).applyTo(builder).startForTest()) {
      Runs runs = node.lull().runs();
      assertThat(runs.list(ALL.source(Run.FALLBACK)).join().items())
          .extracting(Run::subject)
          .containsExactly("run-approved");
      assertThat(runs.list(ALL.search("run-rejected")).join().items())
          .extracting(run -> run.input().path("source").asText())
          .containsExactly("fallback");
    }
  }

  private void checkUpgrade(LullBuilder builder, int format, String database) throws IOException {
    try (TestLull node = new FixtureConfiguration(this).applyTo(builder).startForTest()) {
      Lull lull = node.lull();
      readFixture(format, database + "-views.jsonl")
          .lines()
          .forEach(line -> checkStoredView(lull, Json.parse(line)));

      node.advance(Duration.ofMinutes(7));
      resolveManualWork(lull);
      node.advance(Duration.ofMinutes(1));

      recordFinalStates(lull);
      List<String> results = new ArrayList<>();
      resultsByKey.forEach((key, lines) -> lines.forEach(line -> results.add(key + ": " + line)));
      assertThat(results)
          .containsExactly(readFixture(format, "expected.txt").lines().toArray(String[]::new));
      assertThat(lull.health().orphans()).isEmpty();
    }
  }

  /** Checks that an item has every value that the version which wrote it returned. */
  private static void checkStoredView(Lull lull, JsonNode line) {
    String kind = line.fieldNames().next();
    JsonNode expected = line.get(kind);
    String id = expected.path("id").asText(expected.at("/summary/conversation").asText());
    Object actual;
    if (kind.equals("conversation")) {
      actual = lull.conversation(expected.at("/summary/bot").asText(), id).view(100).join();
    } else if (kind.equals("run")) {
      actual = lull.runs().get(id, Duration.ZERO).join();
    } else {
      actual = lull.deadLetters().get(id).join();
    }
    assertContainsValues(
        id, truncateAlertText(JsonCodec.toTree(actual)), truncateAlertText(expected));
  }

  /** An alert's text after the first colon may quote a user, so a migration may remove it. */
  private static JsonNode truncateAlertText(JsonNode view) {
    if (view.at("/input/type").asText().equals(Outgoing.ALERT)) {
      ObjectNode data = (ObjectNode) view.at("/input/data");
      data.put("text", data.get("text").asText().split(": ", 2)[0]);
    }
    return view;
  }

  /** Compares recursively. An object may have gained fields. */
  private static void assertContainsValues(String path, JsonNode actual, JsonNode expected) {
    if (expected.isObject()) {
      expected
          .fieldNames()
          .forEachRemaining(
              name ->
                  assertContainsValues(path + "/" + name, actual.path(name), expected.get(name)));
    } else if (expected.isArray()) {
      assertThat(actual.size()).as("size of %s", path).isEqualTo(expected.size());
      for (int index = 0; index < expected.size(); index++) {
        assertContainsValues(path + "/" + index, actual.get(index), expected.get(index));
      }
    } else {
      assertThat(actual.toString()).as(path).isEqualTo(expected.toString());
    }
  }

  /** Approves runs, redrives dead letters, and continues a conversation with a dropped message. */
  private void resolveManualWork(Lull lull) {
    for (Run run : lull.runs().list(ALL.status(Run.Status.AWAITING_HUMAN_REVIEW)).join().items()) {
      lull.runs().approve(run.id(), null, "grace").join();
    }
    for (DeadLetter deadLetter : lull.deadLetters().list(ALL).join().items()) {
      if (!getKey(deadLetter).endsWith("pinned")) {
        recordResult(getKey(deadLetter), "redrive", deadLetter.kind());
        lull.deadLetters().redrive(deadLetter.id()).join();
      }
    }
    lull.conversation("support", "dead-turn-discarded")
        .post(Message.of("m2", "Second message"))
        .join();
  }

  private void recordFinalStates(Lull lull) {
    for (ConversationSummary summary : lull.conversations(ALL).join().items()) {
      String id = summary.conversation();
      ConversationView view = lull.conversation(summary.bot(), id).view(100).join();
      for (Turn turn : view.turns()) {
        recordResult(id, "turn", turn.outcome(), turn.covers(), formatAttempts(turn.attempts()));
      }
      recordResult(
          id,
          summary.state(),
          summary.paused() ? "paused" : "active",
          "unanswered=" + summary.unanswered());
    }
    List<Run> runs = new ArrayList<>(lull.runs().list(ALL).join().items());
    runs.sort(Comparator.comparing(Run::version));
    for (Run run : runs) {
      recordResult(
          run.subject(),
          "v" + run.version(),
          run.status(),
          run.output(),
          formatAttempts(run.attempts()));
    }
    for (DeadLetter deadLetter : lull.deadLetters().list(ALL).join().items()) {
      recordResult(getKey(deadLetter), "open dead letter", deadLetter.kind());
    }
  }

  private static String getKey(DeadLetter deadLetter) {
    return Objects.toString(
        deadLetter.conversation(), Objects.toString(deadLetter.subject(), "alert"));
  }

  private static String formatAttempts(List<Attempt> attempts) {
    return attempts.stream()
        .map(attempt -> attempt.model() + "=" + attempt.outcome())
        .collect(joining(", ", "[", "]"));
  }

  private void recordResult(String key, Object... values) {
    String line = Arrays.stream(values).map(String::valueOf).collect(joining(" "));
    resultsByKey.computeIfAbsent(key, absent -> new ArrayList<>()).add(line);
  }

  @Override
  public CompletionStage<Answer> callModel(String model, String key, ModelRequest request) {
    // A repair's last message is the current version's wording, not stored data.
    int messageCount = request.messages().size() - (request.repair().isEmpty() ? 0 : 1);
    String prompt =
        request.messages().stream()
            .limit(messageCount)
            .map(message -> message.content())
            .collect(joining(" | ", "(", ")"));
    recordResult(key, "call", model, prompt);
    boolean expectsText = request.bot() != null || request.chat();
    return completedFuture(Answer.of(expectsText ? "New reply" : "{\"label\":\"new\"}"));
  }

  @Override
  public CompletionStage<?> sendPart(String key, Outgoing outgoing) {
    // A receiver can drop a repeated send only if the upgrade preserves its id.
    String action = dump.contains(outgoing.id()) ? "send stored" : "send new";
    if (outgoing.type().equals(Outgoing.REPLY)) {
      recordResult(key, action, "part", outgoing.part(), "(" + outgoing.text() + ")");
    } else if (outgoing.type().equals(Outgoing.ALERT)) {
      recordResult(key, action, "alert", "count=" + outgoing.data().get("count"));
    } else {
      recordResult(key, action, outgoing.type());
    }
    return completedFuture(null);
  }

  @Override
  public CompletionStage<Boolean> verifyDelivery(String key, Outgoing outgoing) {
    recordResult(key, "verify part", outgoing.part());
    return completedFuture(true);
  }

  private void loadDump(String jdbcUrl, String script) throws SQLException {
    dump = script;
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("BEGIN;\n" + dump + "COMMIT;");
    }
  }

  private static String readFixture(int format, String name) throws IOException {
    try (InputStream resource =
        FormatUpgradeTest.class.getResourceAsStream("/formats/" + format + "/" + name)) {
      return new String(resource.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
