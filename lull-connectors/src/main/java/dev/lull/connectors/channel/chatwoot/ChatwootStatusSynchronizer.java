package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.channel.chatwoot.ChatwootStatus.ASSIGNED;
import static dev.lull.connectors.channel.chatwoot.ChatwootStatus.PENDING;
import static dev.lull.connectors.channel.chatwoot.ChatwootStatus.RESOLVED;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.view.ConversationView;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Pauses and resumes the bot as the status in Chatwoot changes. Events can arrive out of order, so
 * one that would change the state is first checked against the current status. If that check fails,
 * the bot stays paused.
 */
final class ChatwootStatusSynchronizer {
  /** Chatwoot redelivers a webhook within seconds, so a duplicate is among the latest events. */
  private static final int MAX_INSPECTED_EVENTS = 20;

  private static final CompletionStage<Void> NO_CHANGE = completedFuture(null);

  private final ChatwootClient client;
  private final ChatwootHandoffSender handoffSender;

  ChatwootStatusSynchronizer(ChatwootClient client, ChatwootHandoffSender handoffSender) {
    this.client = client;
    this.handoffSender = handoffSender;
  }

  Update onStatusChange(String conversationId, ChatwootStatus reported) {
    if (reported == ASSIGNED) {
      return new Update(
          conversationId, conversation -> handleAssignment(conversationId, conversation));
    }
    return createUpdateIfPaused(
        conversationId,
        (conversation, view) ->
            fetchCurrentStatus(conversationId, reported)
                .thenCompose(current -> current == ASSIGNED ? NO_CHANGE : conversation.resume()));
  }

  /** Applies the status in a customer's message event, before the message is stored. */
  Update onCustomerMessage(
      String conversationId, ChatwootStatus reported, Supplier<Message> message) {
    if (reported == ASSIGNED) {
      return onStatusChange(conversationId, reported);
    }
    return createUpdateIfPaused(
        conversationId,
        (conversation, view) ->
            isStaleMessage(message.get(), view)
                ? NO_CHANGE
                : fetchCurrentStatus(conversationId, reported)
                    .thenCompose(current -> resumeIfUnassigned(conversation, view, current)));
  }

  /** Applies the status in an agent's message event, after the message has paused the bot. */
  Update onAgentMessage(String conversationId, ChatwootStatus reported) {
    if (reported != PENDING) {
      return onStatusChange(conversationId, reported);
    }
    return createUpdateIfPaused(
        conversationId,
        (conversation, view) ->
            fetchCurrentStatus(conversationId, reported)
                .thenCompose(
                    current ->
                        current == PENDING
                            ? handoffSender.tryOpenConversation(conversation, view.summary())
                            : NO_CHANGE));
  }

  private CompletionStage<Void> handleAssignment(String conversationId, Conversation conversation) {
    return findPausedView(conversation)
        .thenCompose(
            pausedView ->
                pausedView.isPresent()
                    ? completedFuture(pausedView)
                    : pauseIfAssigned(conversationId, conversation))
        .thenCompose(
            pausedView ->
                pausedView
                    .map(view -> ChatwootHandoffSender.recordHandoff(conversation, view.summary()))
                    .orElse(NO_CHANGE));
  }

  /** Pauses the bot if the conversation is still assigned, and returns the paused view. */
  private CompletionStage<Optional<ConversationView>> pauseIfAssigned(
      String conversationId, Conversation conversation) {
    return fetchCurrentStatus(conversationId, ASSIGNED)
        .thenCompose(
            current ->
                current == ASSIGNED
                    ? conversation.pause().thenCompose(done -> findPausedView(conversation))
                    : completedFuture(Optional.empty()));
  }

  private CompletionStage<Void> resumeIfUnassigned(
      Conversation conversation, ConversationView view, ChatwootStatus current) {
    if (current == ASSIGNED) {
      return NO_CHANGE;
    }
    return ChatwootHandoffSender.isHandedOff(
            conversation, requireNonNull(view.summary().pausedAt()))
        .thenCompose(
            isHandedOff ->
                isHandedOff || current == RESOLVED
                    ? conversation.resume()
                    : handoffSender.tryOpenConversation(conversation, view.summary()));
  }

  /** Returns {@code reported} if bots cannot read the status, and ASSIGNED if the request fails. */
  private CompletionStage<ChatwootStatus> fetchCurrentStatus(
      String conversationId, ChatwootStatus reported) {
    return client
        .fetchStatus(conversationId)
        .thenApply(current -> current.orElse(reported))
        .exceptionally(failure -> ASSIGNED);
  }

  private static Update createUpdateIfPaused(
      String conversationId,
      BiFunction<Conversation, ConversationView, CompletionStage<Void>> action) {
    return new Update(
        conversationId,
        conversation ->
            findPausedView(conversation)
                .thenCompose(
                    pausedView ->
                        pausedView.isEmpty()
                            ? NO_CHANGE
                            : action.apply(conversation, pausedView.get())));
  }

  private static CompletionStage<Optional<ConversationView>> findPausedView(
      Conversation conversation) {
    return Futures.findOptional(conversation.view(MAX_INSPECTED_EVENTS))
        .thenApply(found -> found.filter(view -> view.summary().paused()));
  }

  /** A duplicate message, or one from before the pause, does not indicate that the pause ended. */
  private static boolean isStaleMessage(Message message, ConversationView pausedView) {
    Instant sentAt = message.sentAt();
    return (sentAt != null && sentAt.isBefore(requireNonNull(pausedView.summary().pausedAt())))
        || pausedView.messages().stream().map(Message::id).anyMatch(message.id()::equals);
  }
}
