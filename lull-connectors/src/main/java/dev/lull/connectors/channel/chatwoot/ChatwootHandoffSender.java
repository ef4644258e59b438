package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.connectors.internal.channel.ChannelStates;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.spi.Outgoing;
import dev.lull.view.ConversationSummary;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * Sets a paused conversation's status to "open", and records that its handoff is complete. Only
 * after that does the status "pending" mean that an agent returned it to the bot.
 */
final class ChatwootHandoffSender {
  private static final String TOGGLE_STATUS_PATH = "/toggle_status";
  private static final JsonNode OPEN_STATUS = Json.object().put("status", "open");

  /** The start time, in Unix milliseconds, of the latest pause whose handoff is complete. */
  private static final String HANDOFF_TIME_FIELD = "handed_off_pause_ms";

  private final ChatwootClient client;

  ChatwootHandoffSender(ChatwootClient client) {
    this.client = client;
  }

  /**
   * Handles a {@code conversation.paused} event. A stale or duplicate event has no effect, because
   * it would reopen a conversation that an agent returned to the bot.
   */
  CompletionStage<Void> handlePausedEvent(Conversation conversation, Outgoing event) {
    // Reads the status first, so that a concurrent resume is visible in Lull's own state.
    return client
        .fetchStatus(readText(event.data(), "conversation"))
        .thenCompose(
            status ->
                isHandoffPending(conversation, event.timestamp())
                    .thenCompose(
                        isRequired ->
                            isRequired
                                ? openConversation(conversation, status, event)
                                : completedFuture(null)));
  }

  /** Agents do not see a pending conversation. After a failure, the next message retries this. */
  CompletionStage<Void> tryOpenConversation(
      Conversation conversation, ConversationSummary summary) {
    return client
        .executeAction(summary.conversation(), TOGGLE_STATUS_PATH, OPEN_STATUS)
        .handle((response, failure) -> failure == null)
        .thenCompose(
            isOpen -> isOpen ? recordHandoff(conversation, summary) : completedFuture(null));
  }

  static CompletionStage<Void> recordHandoff(
      Conversation conversation, ConversationSummary summary) {
    return recordHandoff(conversation, requireNonNull(summary.pausedAt()));
  }

  static CompletionStage<Boolean> isHandedOff(Conversation conversation, Instant pausedAt) {
    return conversation
        .channelState()
        .get()
        .thenApply(state -> state.path(HANDOFF_TIME_FIELD).asLong() >= pausedAt.toEpochMilli());
  }

  private static CompletionStage<Boolean> isHandoffPending(
      Conversation conversation, Instant pausedAt) {
    return Futures.findOptional(conversation.view(1))
        .thenApply(view -> view.isPresent() && view.get().summary().paused())
        .thenCombine(
            isHandedOff(conversation, pausedAt),
            (isPaused, isHandedOff) -> isPaused && !isHandedOff);
  }

  /** Without a status, opens it only if the bot paused: another pause may follow a resolution. */
  private CompletionStage<Void> openConversation(
      Conversation conversation, Optional<ChatwootStatus> status, Outgoing event) {
    if (status.isEmpty() && !readText(event.data(), "by").equals("bot")) {
      return completedFuture(null);
    }
    CompletionStage<Void> opened =
        status.orElse(ChatwootStatus.PENDING) == ChatwootStatus.PENDING
            ? client.sendAction(
                readText(event.data(), "conversation"), TOGGLE_STATUS_PATH, OPEN_STATUS, event)
            : completedFuture(null);
    return opened.thenCompose(done -> recordHandoff(conversation, event.timestamp()));
  }

  private static CompletionStage<Void> recordHandoff(Conversation conversation, Instant pausedAt) {
    return conversation
        .channelState()
        .update(
            ChannelStates.TIME_TO_LIVE,
            state ->
                state.put(
                    HANDOFF_TIME_FIELD,
                    Math.max(state.path(HANDOFF_TIME_FIELD).asLong(), pausedAt.toEpochMilli())))
        .thenRun(() -> {});
  }
}
