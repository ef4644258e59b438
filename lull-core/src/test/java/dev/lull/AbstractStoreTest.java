package dev.lull;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.SendException;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Outcome;
import dev.lull.view.Page;
import dev.lull.view.Run;
import dev.lull.view.Turn;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Contract tests of the store, run on every database. */
abstract class AbstractStoreTest extends AbstractStepTest {
  private final Bot bot =
      Bot.named("support").model(backup.model()).channel(destination.getDestination());

  /** Returns a builder that uses this test's own database. */
  abstract LullBuilder createBuilder();

  abstract Connection connect() throws SQLException;

  private void startWithBotAndStep() {
    startLull(
        createBuilder()
            .bot(bot)
            .step(step.retries(0))
            .retention(parseDuration("1m"))
            .stopLimit(parseDuration("1s")));
  }

  void executeSql(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private long countRows() throws SQLException {
    long rowCount = 0;
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String table :
          "conversations events subjects runs deliveries dead_letters timers".split(" ")) {
        ResultSet result = statement.executeQuery("SELECT count(*) FROM lull_" + table);
        result.next();
        rowCount += result.getLong(1);
      }
    }
    return rowCount;
  }

  private static <T> List<T> listAllPages(
      Query query, Function<Query, CompletableFuture<Page<T>>> listPage) {
    Page<T> page = getCompleted(listPage.apply(query));
    List<T> items = new ArrayList<>(page.items());
    if (page.next() != null) {
      items.addAll(listAllPages(query.after(page.next()), listPage));
    }
    return items;
  }

  @Test
  void preservesAnyTextAndNumberInRoundTrip() {
    startWithBotAndStep();
    String text =
        "nul \0, half a pair " + (char) 0xd83d + ", é 😀 \"'); DROP TABLE lull_runs; -- \\ {x}";
    String id = "é 😀 '\"\\,{}%_ NULL" + "😀".repeat(240);
    getCompleted(lull.conversation("support", id).post(Message.of(id, text)));
    JsonNode input =
        Json.parse("[1.10, 1e2, 0.0000001, 123456789012345678901234567890, null, {}, \"\"]");

    assertThat(getCompleted(lull.conversation("support", id).view(5)).messages())
        .containsExactly(Message.of(id, text));
    assertThat(getRun(submitRun(RunRequest.of("draft", id, input))).input())
        .hasToString(input.toString());
    assertThat(
            getRun(submitRun(RunRequest.of("draft", "null", NullNode.getInstance())))
                .input()
                .isNull())
        .isTrue();
    assertThatThrownBy(() -> lull.conversation("support", "nul \0")).hasMessageContaining("NUL");
  }

  @Test
  void retriesInterruptedCallAfterRestart() {
    startWithBotAndStep();
    getCompleted(lull.conversation("support", "c").post(Message.of("a", "hi")));
    advanceClock("2s");
    clock.close();
    assertThat(backup.lastCall().isCancelled()).isTrue();

    startWithBotAndStep();
    advanceClock("5s");
    backup.lastCall().answer("hello");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a");
    Turn turn = getCompleted(lull.conversation("support", "c").view(9)).turns().get(0);
    assertThat(getOutcomes(turn.attempts())).containsExactly(Outcome.INTERRUPTED, Outcome.OK);
  }

  @Test
  void reportsAndKeepsWorkOfRemovedBot() {
    startWithBotAndStep();
    getCompleted(lull.conversation("support", "c").post(Message.of("a", "hi")));
    clock.close();
    startLull(createBuilder().step(step));
    advanceClock("5s");
    assertThat(lull.health().orphans()).containsExactly("bot support");
    clock.close();

    startWithBotAndStep();
    advanceClock("5s");
    assertThat(backup.calls()).hasSize(1);
  }

  @Test
  void listsEachItemOnceNewestFirst() {
    startWithBotAndStep();
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      ids.add(0, submitRun("ticket-" + i));
      if (i % 3 == 0) {
        primary.lastCall().fail(Outcome.PERMANENT);
      }
      getCompleted(lull.conversation("support", "chat-" + i).post(Message.of("hi")));
      advanceClock("1ms");
    }
    Query pagedQuery = Query.all().limit(5);

    assertThat(listAllPages(pagedQuery, lull.runs()::list)).extracting(Run::id).isEqualTo(ids);
    assertThat(listAllPages(pagedQuery.status(Run.Status.DEAD).step("draft"), lull.runs()::list))
        .hasSize(4);
    assertThat(listAllPages(pagedQuery.limit(2).search("ticket-1"), lull.runs()::list))
        .extracting(Run::subject)
        .containsExactly("ticket-1", "ticket-11", "ticket-10");
    assertThat(listAllPages(pagedQuery.search("ticket-%"), lull.runs()::list)).isEmpty();
    assertThat(listAllPages(pagedQuery.bot("support").paused(false), lull::conversations))
        .hasSize(12);
    assertThat(
            listAllPages(pagedQuery.since(TestLull.START.plusMillis(6)), lull.deadLetters()::list))
        .hasSize(2);
    assertFailsWith(LullException.Kind.INVALID, lull.runs().list(pagedQuery.after("nonsense")));
  }

  @Test
  void pagesRowsWithEqualTimestampsWithoutGapsOrDuplicates() {
    startWithBotAndStep();
    LongStream.rangeClosed(1, 7).forEach(version -> submitRun(createRequest("t").version(version)));
    LongStream.rangeClosed(1, 7).forEach(subject -> submitRun("s" + subject));

    assertThat(listAllPages(Query.all().limit(3), lull.runs()::list))
        .extracting(Run::id)
        .hasSize(14)
        .doesNotHaveDuplicates();
  }

  @Test
  void returnsSameSearchPagesForSmallAndLargeTables() throws SQLException {
    startWithBotAndStep();
    LongStream.rangeClosed(1, 5)
        .forEach(version -> submitRun(createRequest("t-b").version(version)));
    List.of("t-a", "t-c", "u", "t-é").forEach(this::submitRun);
    Query search = Query.all().search("t-").limit(2);
    List<Run> smallTableResults = listAllPages(search, lull.runs()::list);
    assertThat(smallTableResults)
        .extracting(run -> run.subject() + run.version())
        .containsExactly("t-é1", "t-c1", "t-b5", "t-b4", "t-b3", "t-b2", "t-b1", "t-a1");

    executeSql(
        "WITH RECURSIVE copies(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM copies WHERE i < 3000)"
            + " INSERT INTO lull_runs (key, n, flow, status, at, name, kept_since, doc)"
            + " SELECT key, i, flow, status, at, name, kept_since, doc"
            + " FROM lull_runs, copies WHERE name = 'u'");

    assertThat(listAllPages(search, lull.runs()::list)).isEqualTo(smallTableResults);
    assertThat(listAllPages(search.status(Run.Status.RUNNING), lull.runs()::list)).hasSize(4);
    assertThat(listAllPages(search.step("other"), lull.runs()::list)).isEmpty();
  }

  @Test
  void listsAndRedrivesLargeRunsInBatches() {
    startWithBotAndStep();
    JsonNode largeInput = TextNode.valueOf("x".repeat(1_500_000));
    for (int i = 0; i < 5; i++) {
      submitRun(RunRequest.of("draft", "t" + i, largeInput));
      primary.lastCall().fail(Outcome.PERMANENT);
    }
    assertThat(getCompleted(lull.runs().list(Query.all())).items()).hasSize(3);
    assertThat(listAllPages(Query.all(), lull.runs()::list))
        .extracting(Run::subject)
        .hasSize(5)
        .doesNotHaveDuplicates();

    CompletableFuture<Integer> redrivenCount = lull.deadLetters().redriveAll(Query.all());
    advanceClock("100ms");

    assertThat(getCompleted(redrivenCount)).isEqualTo(5);
    assertThat(primary.calls()).hasSize(10);
  }

  @Test
  void readsLargeConversationInPagesAndDeletesItAfterRetention() throws SQLException {
    startWithBotAndStep();
    Conversation conversation = lull.conversation("support", "c");
    getCompleted(conversation.pause());
    for (int i = 0; i < 50; i++) {
      getCompleted(conversation.post(Message.of("m" + i, "x".repeat(Limits.MESSAGE_CHARS))));
    }
    getCompleted(conversation.resume());

    List<Message> latest = getCompleted(conversation.view(1000)).messages();
    assertThat(latest).extracting(Message::id).hasSize(42).endsWith("m49");
    List<ConversationEvent> firstPage = getCompleted(conversation.eventsAfter(0, Duration.ZERO));
    assertThat(firstPage).hasSize(43);
    assertThat(getCompleted(conversation.eventsAfter(firstPage.get(42).id(), Duration.ZERO)))
        .hasSize(9);
    advanceClock("2m");
    assertThat(countRows()).isZero();
  }

  @Test
  void skipsCachedRowsAfterTruncatedRead() {
    startLull(
        createBuilder().bot(bot.resumeAfter(parseDuration("1h"))).retention(parseDuration("1m")));
    Conversation conversation = lull.conversation("support", "c");
    Attachment image = Attachment.of("image", null, "data:" + "A".repeat(1_900_000), null);
    getCompleted(conversation.pause());
    for (int i = 0; i < 20; i++) {
      getCompleted(conversation.post(Message.of("old" + i, "look").attach(image)));
    }
    advanceClock("50s");
    getCompleted(conversation.post(Message.of("new", "hello")));
    advanceClock("55s");

    assertThat(getCompleted(conversation.view(100)).messages())
        .extracting(Message::id)
        .containsExactly("new");
  }

  @Test
  void deletesAllRowsOfFinishedWorkAfterRetention() throws SQLException {
    startWithBotAndStep();
    for (int i = 0; i < 210; i++) {
      getCompleted(lull.conversation("support", "c").post(Message.of("m" + i, "hi")));
    }
    advanceClock("2s");
    backup.lastCall().answer("hello");
    submitRun("succeeds");
    primary.lastCall().answer("ok");
    submitRun("dies");
    primary.lastCall().fail(Outcome.PERMANENT);
    getCompleted(lull.deadLetters().discard(getOnlyDeadLetter().id()));
    advanceClock("55s");
    assertThat(countRows()).isEqualTo(1 + 211 + 2 + 1);

    advanceClock("1m");
    assertThat(countRows()).isZero();
  }

  @Test
  void keepsOpenWorkAndLatestVersionNumberAfterRetention() {
    startWithBotAndStep();
    String latest = submitRun(createRequest("t").version(5));
    primary.lastCall().answer("ok");
    String deadRunId = submitRun("dies");
    primary.lastCall().fail(Outcome.PERMANENT);
    getCompleted(lull.conversation("support", "unanswered").post(Message.of("a", "hi")));
    getCompleted(lull.conversation("support", "paused").pause());
    advanceClock("2s");
    backup.lastCall().fail(Outcome.PERMANENT);
    advanceClock("3m");

    assertFailsWith(LullException.Kind.NOT_FOUND, lull.runs().get(latest, Duration.ZERO));
    assertThat(getRun(submitRun(createRequest("t").version(4))).status())
        .isEqualTo(Run.Status.SUPERSEDED);
    assertThat(getRun(deadRunId).status()).isEqualTo(Run.Status.DEAD);
    assertThat(getCompleted(lull.conversation("support", "paused").view(9)).summary().paused())
        .isTrue();
    assertThat(getCompleted(lull.deadLetters().redriveAll(Query.all().bot("support"))))
        .isEqualTo(1);
    assertThat(getPrompt(backup.lastCall())).containsExactly("USER hi");
  }

  @Test
  void invalidatesCacheWhenDatabaseLosesCommits() throws SQLException {
    startWithBotAndStep();
    Conversation conversation = lull.conversation("support", "c");
    getCompleted(conversation.post(Message.of("a", "hi")));

    // Simulates a failover to a lagging replica.
    for (String table : List.of("conversations", "events", "timers", "writer_batches")) {
      executeSql("DELETE FROM lull_" + table);
    }

    assertThat(getCompleted(conversation.post(Message.of("a", "hi"))).duplicate()).isFalse();
    assertThat(getCompleted(conversation.view(9)).messages()).hasSize(1);
  }

  @Test
  void deletesAllRowsOnErase() throws SQLException {
    startWithBotAndStep();
    Conversation conversation = lull.conversation("support", "c");
    destination.failNextSend(SendException.rejected("no"));
    destination.failNextSendsAsNotDelivered(1);
    List.of("dead", "waiting", "behind")
        .forEach(text -> getCompleted(conversation.replyAsStaff(Message.of(text), true)));
    assertThat(listDeadLetters()).hasSize(1);
    getCompleted(conversation.erase());

    assertThat(countRows()).isZero();
  }

  @Test
  void rejectsDatabaseWithNewerFormat() throws SQLException {
    startWithBotAndStep();
    clock.close();
    executeSql("INSERT INTO lull_format VALUES (99)");

    assertRejected(createBuilder()::start).hasMessageContaining("a newer Lull");
  }
}
