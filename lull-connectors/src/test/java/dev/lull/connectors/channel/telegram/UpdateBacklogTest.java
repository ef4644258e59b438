package dev.lull.connectors.channel.telegram;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateBacklogTest {
  private static final long FAILING_CHAT = -1;
  private static final int PAGE_SIZE = 100;

  /** Telegram's side: updates stay here until an offset confirms them. */
  private final List<JsonNode> unconfirmed = new ArrayList<>();

  private final List<Long> storedIds = new ArrayList<>();
  private final UpdateBacklog backlog = new UpdateBacklog(this::storeUpdate);
  private CompletableFuture<Void> failingResult =
      failedFuture(new LullException(LullException.Kind.OVERLOADED, "busy"));
  private long nextUpdateId = 1;

  @ParameterizedTest(name = "hangs: {0}")
  @ValueSource(booleans = {false, true})
  void storesOtherChatsOnceAndKeepsFailedUpdateUnconfirmed(boolean hangs) {
    failingResult = hangs ? new CompletableFuture<>() : failingResult;
    addUpdates(FAILING_CHAT, 1);
    addUpdates(5, 1);
    pollRepeatedly(20);
    addUpdates(5, 1);
    pollRepeatedly(1);

    assertThat(storedIds).containsExactly(2L, 3L);
    assertThat(backlog.getOffset()).isEqualTo(1);
  }

  @Test
  void confirmsNoUnstoredUpdateWhenPageIsFull() {
    addUpdates(FAILING_CHAT, 250);
    addUpdates(5, 1);

    pollRepeatedly(50);
    assertThat(unconfirmed).hasSize(251);

    failingResult = completedFuture(null);
    pollRepeatedly(5);
    assertThat(storedIds).hasSize(251);
    assertThat(storedIds).filteredOn(id -> id <= 250).isSorted();
    assertThat(unconfirmed).isEmpty();
    assertThat(backlog.getOffset()).isNull();
  }

  @Test
  void skipsUpdateAfterRepeatedUnexpectedFailures() {
    failingResult = failedFuture(new IllegalStateException("command failed"));
    addUpdates(FAILING_CHAT, 2);

    pollRepeatedly(UpdateBacklog.MAX_UNEXPECTED_FAILURES - 1);
    assertThat(backlog.getOffset()).isEqualTo(1);

    pollRepeatedly(1);
    assertThat(backlog.getOffset()).isEqualTo(2);
  }

  private void addUpdates(long chatId, int updateCount) {
    for (int index = 0; index < updateCount; index++) {
      ObjectNode update = Json.object().put("update_id", nextUpdateId++);
      update.putObject("message").putObject("chat").put("id", chatId);
      unconfirmed.add(update);
    }
  }

  private void pollRepeatedly(int pollCount) {
    for (int poll = 0; poll < pollCount; poll++) {
      long offset = Objects.requireNonNullElse(backlog.getOffset(), 0L);
      unconfirmed.removeIf(update -> update.path("update_id").asLong() < offset);
      backlog.addPage(unconfirmed.stream().limit(PAGE_SIZE).collect(toList()));
      backlog.storeUpdates();
    }
  }

  private CompletionStage<Void> storeUpdate(JsonNode update) {
    boolean isFailing = update.at("/message/chat/id").asLong() < 0;
    return (isFailing ? failingResult : completedFuture(null))
        .thenRun(() -> storedIds.add(update.path("update_id").asLong()));
  }
}
