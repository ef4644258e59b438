package dev.lull.bench.baseline;

import com.github.kagkarlsson.scheduler.task.Execution;
import dev.lull.bench.database.PostgresDatabase;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.bench.workload.TurnWorkload;
import dev.lull.spi.ChatMessage;
import dev.lull.view.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Conversations on db-scheduler: one statement per message, and two or three per turn. */
public final class BaselineChat implements ChatEngine {
  private static final String POST_SQL = JdbcHelper.loadSql("post");
  private static final String HISTORY_SQL = JdbcHelper.loadSql("history");
  private static final String RELEASE_SQL = JdbcHelper.loadSql("release");
  private static final String END_TURN_SQL = JdbcHelper.loadSql("end-turn");
  private static final String MODEL_NAME = "chat";

  /** The version of a task after its first claim. */
  private static final long FIRST_CLAIM_VERSION = 2;

  private final Consumer<Reply> replyHandler;
  private final DbSchedulerRunner runner;

  BaselineChat(PostgresDatabase database, BaselineOptions options, Consumer<Reply> replyHandler) {
    this.replyHandler = replyHandler;
    this.runner = new DbSchedulerRunner(database, options, "turn", this::executeTurn);
  }

  public static TurnWorkload createWorkload(PostgresDatabase database, BaselineOptions options) {
    return new TurnWorkload(replyHandler -> new BaselineChat(database, options, replyHandler));
  }

  @Override
  public CompletableFuture<?> postMessage(String conversation, int index, String id, String text) {
    byte[] encodedMessage = HistoryEntry.encodeMessage(id, text);
    return runner.submitStatement(
        POST_SQL,
        conversation,
        id,
        text,
        encodedMessage,
        (double) DEBOUNCE_WINDOW.toMillis(),
        encodedMessage);
  }

  private void executeTurn(Execution task) {
    String conversation = task.taskInstance.getId();
    List<HistoryEntry> history = loadHistory(task);
    // After a crash, deliver the stored reply before calling the model again.
    Optional<HistoryEntry> undelivered =
        history.stream().filter(entry -> entry.isReply && entry.isPending).findAny();
    long deliveredVersion =
        undelivered.isPresent()
            ? deliverReply(
                conversation,
                undelivered.get().version,
                undelivered.get().text,
                undelivered.get().covers)
            : generateReply(conversation, history, task.version);
    runner
        .getJdbc()
        .executeUpdate(END_TURN_SQL, deliveredVersion, conversation, task.version, task.version);
  }

  /** The task data holds the complete history only on the first claim. */
  private List<HistoryEntry> loadHistory(Execution task) {
    byte[] taskData = (byte[]) task.taskInstance.getData();
    return taskData != null && task.version == FIRST_CLAIM_VERSION
        ? HistoryEntry.decodeMessages(taskData)
        : runner.getJdbc().executeQuery(HISTORY_SQL, HistoryEntry::new, task.taskInstance.getId());
  }

  /** Returns the answered conversation version, or 0 if a newer message made the draft stale. */
  private long generateReply(String conversation, List<HistoryEntry> history, long taskVersion) {
    List<ChatMessage> prompt = new ArrayList<>();
    prompt.add(ChatMessage.of(ChatMessage.Role.SYSTEM, SYSTEM_PROMPT));
    history.forEach(entry -> prompt.add(entry.toChatMessage()));
    String text = ChatEngine.generateAnswer(prompt);
    String[] covers =
        history.stream()
            .filter(entry -> entry.isPending)
            .map(entry -> entry.id)
            .toArray(String[]::new);
    long version = history.get(history.size() - 1).version;
    boolean isCurrent =
        runner
                .getJdbc()
                .executeUpdate(RELEASE_SQL, conversation, version, taskVersion, text, covers)
            == 1;
    return isCurrent ? deliverReply(conversation, version, text, List.of(covers)) : 0;
  }

  private long deliverReply(String conversation, long version, String text, List<String> covers) {
    replyHandler.accept(
        Reply.of(conversation + "/" + version, BOT_NAME, conversation, text, covers, MODEL_NAME));
    return version;
  }

  @Override
  public void drain() {
    runner.drain();
  }

  @Override
  public long countAnsweredConversations(String prefix, int messageCount) {
    String sql =
        "SELECT count(*) FROM conversations WHERE starts_with(id, ?) AND version = ?"
            + " AND delivered = version";
    return runner.getJdbc().executeQuery(sql, row -> row.getInt(1), prefix, messageCount).get(0);
  }

  @Override
  public void close() {
    runner.close();
  }
}
