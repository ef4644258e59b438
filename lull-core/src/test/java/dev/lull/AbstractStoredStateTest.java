package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Answer;
import dev.lull.spi.SharedState;
import dev.lull.spi.ToolException;
import dev.lull.testing.HeldTool;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Contract tests, run on every database, for changes of configuration, rows and format. */
abstract class AbstractStoredStateTest extends AbstractStepTest {
  private final Bot bot =
      Bot.named("support").model(backup.model()).channel(destination.getDestination());
  private final RecordingDestination alerts = new RecordingDestination("alerts");

  /** Returns a builder that uses this test's own database. */
  abstract LullBuilder createBuilder();

  abstract Connection connect() throws SQLException;

  private void restartLull(UnaryOperator<LullBuilder> configuration) {
    if (clock != null) {
      clock.close();
    }
    startLull(
        configuration.apply(
            createBuilder().stopLimit(Duration.ZERO).alert(alerts.getDestination())));
  }

  private void executeSql(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private long queryNumber(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    }
  }

  private void postMessage(String conversationId, Message message) {
    getCompleted(lull.conversation("support", conversationId).post(message));
  }

  private static String getKey(String id) {
    return id.split("_")[1];
  }

  @Test
  void continuesOnRemainingModelAfterFirstIsRemoved() {
    restartLull(builder -> builder.step(step.model(backup.model().rate(1, parseDuration("1h")))));
    for (String subject : List.of("first", "queued")) {
      submitRun(subject);
      primary.lastCall().fail(Outcome.ACCOUNT);
    }
    backup.lastCall().answer("ok");

    restartLull(builder -> builder.step(Step.named("draft").model(backup.model())));
    advanceClock("1s");
    backup.lastCall().answer("ok");

    assertThat(getRun(submitRun("queued")).source()).isEqualTo("spare");
  }

  @Test
  void keepsJournalAcrossRestartsAndToolChanges() throws SQLException {
    HeldTool refund = HeldTool.named("refund");
    Tool tool = refund.tool().oncePer("arguments.order");
    restartLull(builder -> builder.step(step.tool(tool.effect(Tool.Effect.IDEMPOTENT))));
    String runId = submitRun("s");
    primary.lastCall().callTool("refund", "{\"order\":1}");

    // The receiver no longer drops repeats, so the interrupted attempt must be the last.
    restartLull(builder -> builder.step(step.tool(tool)));
    advanceClock("5s");
    getCompleted(
        lull.toolCalls().resolve(getOnlyDeadLetter().ref(), ToolCall.Status.SUCCEEDED, null, null));
    primary.lastCall().answer("done");
    restartLull(builder -> builder.step(step.tool(tool)));
    String laterRunId = submitRun(createRequest("s").version(2));
    primary.lastCall().callTool("refund", "{\"order\":1,\"amount\":2}");

    assertThat(refund.calls()).hasSize(1);
    assertThat(getRun(laterRunId).toolCallIds()).isEqualTo(getRun(runId).toolCallIds());
    assertThat(queryNumber("SELECT count(*) FROM lull_tool_calls WHERE name IS NOT NULL")).isOne();
  }

  @Test
  void continuesWorkflowAfterRestartAndDeletesItsTasks() throws SQLException {
    Workflow workflow =
        Workflow.named("ticket")
            .task(Task.step("each", step).forEach("input").maxParallel(1))
            .task(Task.waitFor("paid", "paid", parseDuration("1m")));
    UnaryOperator<LullBuilder> configuration =
        builder -> builder.workflow(workflow).retention(parseDuration("1h"));
    restartLull(configuration);
    String runId = submitRun(RunRequest.ofWorkflow("ticket", "s", Json.parse("[1,2]")));
    String erasedId = submitRun(RunRequest.ofWorkflow("ticket", "erased", Json.parse("[]")));
    primary.lastCall().answer("one");
    restartLull(configuration);
    advanceClock("5s");
    primary.lastCall().answer("two");
    getCompleted(lull.runs().erase(erasedId));
    advanceClock("1m");
    assertThat(getRun(runId).output()).hasToString("{\"each\":[\"one\",\"two\"],\"paid\":null}");

    advanceClock("2h");
    assertThat(
            queryNumber("SELECT count(*) FROM lull_tasks")
                + queryNumber("SELECT count(*) FROM lull_subjects"))
        .isZero();
  }

  @Test
  void createsDeadLetterWhenPromptNeedsNewVariable() {
    Step<JsonNode, JsonNode> rateLimitedStep =
        Step.named("draft")
            .model(primary.model().rate(1, parseDuration("1h")))
            .fallback(Fallback.to("canned"));
    restartLull(builder -> builder.step(rateLimitedStep.prompt("{{a}}")));
    submitRun(RunRequest.of("draft", "first", Json.object().put("a", 1)));
    primary.lastCall().answer("ok");
    String queuedRunId = submitRun(RunRequest.of("draft", "queued", Json.object().put("a", 1)));

    restartLull(
        builder -> builder.step(rateLimitedStep.model(backup.model()).prompt("{{a}} {{b}}")));
    advanceClock("1s");

    assertThat(getRun(queuedRunId).status()).isEqualTo(Run.Status.DEAD);
    assertThat(getOnlyDeadLetter().reason()).contains("configuration");
    assertThat(getRun(queuedRunId).attempts()).hasSize(1);
  }

  @Test
  void rejectsDiscardsAndErasesWorkOfRemovedFlows() {
    restartLull(builder -> builder.bot(bot).step(step.review(Step.Review.ALWAYS)));
    String draftRunId = submitRun("draft");
    primary.lastCall().answer("text");
    submitRun("dead");
    primary.lastCall().fail(Outcome.PERMANENT);
    postMessage("c", Message.of("hello"));

    restartLull(builder -> builder);
    assertFailsWith(LullException.Kind.CONFLICT, lull.runs().approve(draftRunId, null, "ada"));
    assertThat(getRun(draftRunId).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);
    Run rejected = getCompleted(lull.runs().reject(draftRunId, null, "ada", "reviewers"));
    getCompleted(lull.deadLetters().discard(getOnlyDeadLetter().id()));
    getCompleted(lull.eraseConversation("support", "c"));
    advanceClock("1s");

    assertThat(List.of(rejected.reviewedBy(), rejected.reviewerToken()))
        .containsExactly("ada", "reviewers");
    assertThat(listDeadLetters()).isEmpty();
    assertThat(lull.health().orphans()).isEmpty();
    assertFailsWith(LullException.Kind.NOT_FOUND, lull.eraseConversation("support", "c"));
  }

  @Test
  void quarantinesUndecodableRunUntilItIsRepaired() throws SQLException {
    restartLull(builder -> builder.step(step));
    String corruptRunId = submitRun("broken");
    clock.close();
    executeSql("UPDATE lull_runs SET doc = '{\"secret\":1,' || substr(doc, 2)");

    restartLull(builder -> builder.step(step));
    String healthyRunId = submitRun("healthy");
    primary.lastCall().answer("ok");
    advanceClock("1m");
    assertThat(lull.health().isReady()).isTrue();
    assertThat(lull.health().quarantined()).containsExactly(getKey(corruptRunId));
    assertThat(alerts.getDeliveredTexts())
        .singleElement()
        .asString()
        .contains("lull_runs", getKey(corruptRunId))
        .doesNotContain("secret");
    assertThat(getCompleted(lull.runs().list(Query.all())).items())
        .extracting(Run::id)
        .containsExactly(healthyRunId);
    assertThat(queryNumber("SELECT min(due_at) FROM lull_timers WHERE key LIKE 's%'"))
        .isEqualTo(Long.MAX_VALUE);
    assertFailsWith(LullException.Kind.CONFLICT, lull.runs().get(corruptRunId, Duration.ZERO));

    executeSql("UPDATE lull_runs SET doc = replace(doc, '\"secret\":1,', '')");
    advanceClock("20s");
    primary.lastCall().answer("ok");
    assertThat(getRun(corruptRunId).status()).isEqualTo(Run.Status.SUCCEEDED);
    assertThat(lull.health().quarantined()).isEmpty();
  }

  private void corruptConversation() throws SQLException {
    restartLull(builder -> builder.bot(bot));
    postMessage("c", Message.of("hello"));
    clock.close();
    executeSql("UPDATE lull_conversations SET doc = 'x' || doc");
    restartLull(builder -> builder.bot(bot));
  }

  @Test
  void postsMessagesIngestedDuringQuarantineAfterRepair() throws SQLException {
    corruptConversation();
    List<String> expectedPrompt = new ArrayList<>(List.of("USER hello"));
    for (int index = 0; index < 300; index++) {
      getCompleted(lull.conversation("support", "c").ingest(Message.of("m" + index, "t" + index)));
      expectedPrompt.add("USER t" + index);
    }
    getCompleted(lull.conversation("support", "c").ingest(Message.of("m0", "t0")));
    advanceClock("1m");

    executeSql("UPDATE lull_conversations SET doc = substr(doc, 2)");
    advanceClock("20s");

    assertThat(getPrompt(backup.lastCall())).isEqualTo(expectedPrompt);
    backup.lastCall().answer("ok");
    assertThat(queryNumber("SELECT count(*) FROM lull_deferred_messages")).isZero();
    assertThat(queryNumber("SELECT count(*) FROM lull_timers WHERE key LIKE 'c%'")).isZero();
  }

  @Test
  void erasesQuarantinedConversation() throws SQLException {
    corruptConversation();
    getCompleted(lull.conversation("support", "c").ingest(Message.of("deferred")));
    assertFailsWith(
        LullException.Kind.CONFLICT, lull.conversation("support", "c").post(Message.of("again")));
    assertThat(lull.health().quarantined()).hasSize(1);
    getCompleted(lull.eraseConversation("support", "c"));
    postMessage("c", Message.of("again"));
    advanceClock("10s");

    assertThat(getPrompt(backup.lastCall())).containsExactly("USER again");
    assertThat(lull.health().quarantined()).isEmpty();
  }

  @Test
  void quarantinesKeyWithUnknownTimerQueue() throws SQLException {
    restartLull(builder -> builder.step(step));
    String key = "s" + "0".repeat(30);
    executeSql("INSERT INTO lull_timers VALUES ('" + key + "', 1, 'FUTURE/thing x', 0)");
    advanceClock("1m");

    assertThat(lull.health().isReady()).isTrue();
    assertThat(lull.health().quarantined()).containsExactly(key);
    assertThat(alerts.getDeliveredSends()).hasSize(1);
  }

  @Test
  void storesMessagesOfDeadTurnsOnce() throws SQLException {
    restartLull(builder -> builder.bot(bot));
    for (int index = 0; index < 60; index++) {
      postMessage("c", Message.of("m" + index, "x".repeat(10_000)));
      advanceClock("2s");
      backup.lastCall().fail(Outcome.ACCOUNT);
    }

    assertThat(getOnlyDeadLetter().input()).hasSize(60);
    assertThat(queryNumber("SELECT max(length(doc)) FROM lull_events WHERE name IS NULL"))
        .isLessThan(1000);
    assertThat(getCompleted(lull.conversation("support", "c").view(6)).turns())
        .extracting(turn -> turn.covers().size())
        .containsExactly(58, 59, 60);
    assertThat(queryNumber("SELECT sum(length(doc)) FROM lull_dead_letters")).isLessThan(60 * 1000);
    assertThat(
            getCompleted(lull.deadLetters().discard(getOnlyDeadLetter().id()))
                .input()
                .get(59)
                .get("id")
                .asText())
        .isEqualTo("m59");
  }

  @Test
  void loadsNoAttachmentOfAnsweredMessage() throws SQLException {
    restartLull(builder -> builder.bot(bot));
    Attachment image = Attachment.of("image", "image/png", "data:" + "x".repeat(100_000), null);
    postMessage("c", Message.of("photo").attach(image));
    advanceClock("2s");
    assertThat(backup.lastCall().request().messages().get(0).attachments()).containsExactly(image);
    backup.lastCall().answer("nice");
    executeSql("UPDATE lull_message_payloads SET doc = 'fails if it is read'");
    postMessage("c", Message.of("thanks"));
    advanceClock("2s");

    assertThat(getPrompt(backup.lastCall()))
        .startsWith("USER photo\n[attachment: image, image/png]");
    assertThat(queryNumber("SELECT max(length(doc)) FROM lull_events")).isLessThan(1000);
  }

  @Test
  void raisesAlertThatCrashedNodeLeftPending() throws SQLException {
    restartLull(builder -> builder);
    executeSql(
        "INSERT INTO lull_pending_alerts VALUES ('s"
            + "0".repeat(30)
            + "', 1, 0, '{\"topic\":\"t\",\"text\":\"t: lost\"}')");
    advanceClock("10m");

    assertThat(alerts.getDeliveredTexts()).containsExactly("t: lost");
    assertThat(queryNumber("SELECT count(*) FROM lull_pending_alerts")).isZero();
  }

  @Test
  void keepsSharedStateAcrossRestartUntilItExpires() throws SQLException {
    restartLull(builder -> builder);
    getCompleted(
        lull.sharedState("name").update(parseDuration("1m"), state -> state.put("count", 1)));
    restartLull(builder -> builder);
    assertThat(getCompleted(lull.sharedState("name").get()).path("count").asInt()).isOne();
    assertFailsWith(
        LullException.Kind.TOO_LARGE,
        lull.sharedState("name")
            .update(
                parseDuration("1m"),
                state -> state.put("text", "x".repeat(SharedState.MAX_CHARS))));
    advanceClock("3m");

    assertThat(getCompleted(lull.sharedState("name").get())).isEmpty();
    assertThat(queryNumber("SELECT count(*) FROM lull_shared_state")).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stopsWhenNewerVersionMigratesDatabase(boolean isIdle) throws SQLException {
    restartLull(builder -> builder.step(step));
    submitRun("in flight");
    executeSql("INSERT INTO lull_format VALUES (99)");
    if (isIdle) {
      advanceClock("1s");
    }

    assertFailsWith(
        LullException.Kind.UNAVAILABLE, lull.runs().submit(createRequest("later"), Duration.ZERO));
    assertThat(getCompleted(lull.failure().toCompletableFuture())).contains("a newer Lull", "99");
    assertThat(lull.health().problem()).contains("a newer Lull");
    assertThat(primary.lastCall().isCancelled()).isTrue();
    assertThat(queryNumber("SELECT count(*) FROM lull_runs")).isOne();
  }

  @Test
  void removesTableThatFormat1NodesNeedToCommit() {
    restartLull(builder -> builder);
    assertThatThrownBy(() -> executeSql("SELECT 1 FROM lull_writers"))
        .hasMessageContaining("lull_writers");
  }

  @Test
  void rejectsQueuedRunOfRemovedStep() {
    restartLull(builder -> builder.step(step));
    String queuedRunId = submitRun("queued");
    restartLull(builder -> builder);

    assertThat(getCompleted(lull.runs().reject(queuedRunId, null, "ada")).status())
        .isEqualTo(Run.Status.REJECTED);
    advanceClock("1s");
    assertThat(lull.health().orphans()).isEmpty();
  }

  @Test
  void continuesRunWhoseToolCallWasResolvedWhileStepWasRemoved() {
    HeldTool refund = HeldTool.named("refund");
    restartLull(builder -> builder.step(step.tool(refund.tool())));
    String runId = submitRun("waiting");
    primary.lastCall().answer(Answer.callTool("refund", Json.object()));
    refund.lastCall().fail(ToolException.unsure("500", null));
    restartLull(builder -> builder);

    getCompleted(
        lull.toolCalls()
            .resolve(refund.lastCall().request().id(), ToolCall.Status.SUCCEEDED, null, "ada"));
    restartLull(builder -> builder.step(step.tool(refund.tool())));
    advanceClock("1s");

    assertThat(getCompleted(lull.runs().get(runId, Duration.ZERO)).status())
        .isEqualTo(Run.Status.RUNNING);
  }

  @Test
  void quarantinesDocumentThatLacksFields() throws SQLException {
    restartLull(builder -> builder.step(step));
    String deadRunId = submitRun("dead");
    primary.lastCall().fail(Outcome.PERMANENT);
    executeSql("UPDATE lull_dead_letters SET doc = '{}'");
    executeSql("UPDATE lull_runs SET doc = '{}'");

    assertThat(listDeadLetters()).isEmpty();
    assertThat(getCompleted(lull.runs().list(Query.all())).items()).isEmpty();
    assertThat(lull.health().quarantined()).containsExactly(getKey(deadRunId));
  }

  @Test
  void skipsIdleTimeButFiresEachTimerAndRetentionOnTime() {
    restartLull(
        builder ->
            builder.bot(bot.resumeAfter(parseDuration("400d"))).retention(parseDuration("500d")));
    getCompleted(lull.conversation("support", "c").pause());
    advanceClock("401d");
    assertThat(getCompleted(lull.conversation("support", "c").view(9)).events())
        .extracting(ConversationEvent::at)
        .containsExactly(TestLull.START, TestLull.START.plus(parseDuration("400d")));
    advanceClock("3650d");

    assertFailsWith(LullException.Kind.NOT_FOUND, lull.conversation("support", "c").view(9));
  }

  @Test
  void erasesQuarantinedSubject() throws SQLException {
    restartLull(builder -> builder.step(step));
    String runId = submitRun("s");
    restartLull(builder -> builder);
    executeSql("UPDATE lull_runs SET doc = 'broken'");
    restartLull(builder -> builder.step(step));
    advanceClock("15s");
    assertThat(lull.health().quarantined()).hasSize(1);

    getCompleted(lull.runs().erase(runId));

    assertThat(getRun(submitRun("s")).status()).isEqualTo(Run.Status.RUNNING);
  }
}
