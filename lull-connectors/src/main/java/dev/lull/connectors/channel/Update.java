package dev.lull.connectors.channel;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lull.Conversation;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.connectors.internal.channel.Futures;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One change to one conversation. Messages are built only when the update is applied, so an invalid
 * one fails alone and the rest of its batch is stored.
 */
public final class Update {
  private static final Duration MAX_EDIT_AGE = Duration.ofHours(1);

  private final String orderingKey;
  private final Function<ConversationLookup, CompletionStage<?>> action;

  /** Creates an update that applies {@code change}, which must be idempotent. */
  public Update(String conversation, Function<Conversation, CompletionStage<?>> change) {
    this(lookup -> change.apply(lookup.getConversation(conversation)), conversation);
  }

  private Update(Function<ConversationLookup, CompletionStage<?>> action, String orderingKey) {
    this.orderingKey = orderingKey;
    this.action = action;
  }

  /** Returns an update that stores a user's message. */
  public static Update post(String conversation, Supplier<Message> message) {
    return new Update(conversation, handle -> handle.ingest(message.get()));
  }

  /** Returns an update that applies a user's edit, as {@link #editOrPost} does. */
  public static Update edit(String conversation, Supplier<Message> message) {
    return new Update(conversation, handle -> editOrPost(handle, message.get()));
  }

  /** Returns an update that deletes the message {@code messageId}. */
  public static Update deleteMessage(String conversation, String messageId) {
    return new Update(conversation, handle -> handle.deleteMessage(messageId));
  }

  /**
   * Returns an update whose conversation depends on stored state. {@code action} must be
   * idempotent.
   *
   * @param orderingKey updates of one batch with equal keys are applied in order
   */
  public static Update withLookup(
      String orderingKey, Function<ConversationLookup, CompletionStage<?>> action) {
    return new Update(action, orderingKey);
  }

  /**
   * Edits {@code message}, or posts it if it is unknown and less than an hour old. That occurs when
   * the edit arrives first, or adds the mention of the bot.
   */
  public static CompletionStage<?> editOrPost(Conversation handle, Message message) {
    return Futures.recoverWith(
        handle.edit(message.id(), message.text()),
        failure ->
            Futures.hasKind(failure, LullException.Kind.NOT_FOUND) && isRecent(message)
                ? handle.ingest(message)
                : failedFuture(failure));
  }

  String getOrderingKey() {
    return orderingKey;
  }

  CompletionStage<?> applyTo(ConversationLookup lookup) {
    return action.apply(lookup);
  }

  private static boolean isRecent(Message message) {
    Instant sentAt = message.sentAt();
    return sentAt != null && sentAt.plus(MAX_EDIT_AGE).isAfter(Instant.now());
  }
}
