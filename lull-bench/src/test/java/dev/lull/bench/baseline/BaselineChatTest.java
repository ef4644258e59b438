package dev.lull.bench.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.bench.database.DatabaseFactory;
import dev.lull.bench.database.PostgresDatabase;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.workload.ChatEngine;
import dev.lull.view.Reply;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The benchmark runs only first turns. This test shows that later turns also work. */
class BaselineChatTest {
  @Test
  @Timeout(120)
  void loadsHistoryAndCoversOnlyNewMessagesInSecondTurn() {
    List<Reply> replies = new CopyOnWriteArrayList<>();
    try (PostgresDatabase database = new DatabaseFactory().createPostgres();
        ChatEngine chat = new BaselineChat(database, BaselineOptions.FOR_TURNS, replies::add)) {
      chat.postMessage("c", 0, "first", "Hello").join();
      Polling.waitUntil(
          "the first turn has ended", () -> chat.countAnsweredConversations("c", 1) == 1);
      chat.postMessage("c", 1, "second", "Anyone?").join();
      Polling.waitUntil(
          "the second turn has ended", () -> chat.countAnsweredConversations("c", 2) == 1);
    }
    assertThat(replies)
        .extracting(Reply::covers)
        .containsExactly(List.of("first"), List.of("second"));
    assertThat(replies)
        .extracting(Reply::text)
        .containsExactly(ChatEngine.formatAnswer(1), ChatEngine.formatAnswer(2));
  }
}
