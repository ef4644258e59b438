package dev.lull;

import dev.lull.spi.Outgoing;
import dev.lull.spi.SharedState;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ConversationView;
import dev.lull.view.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A handle on one conversation with one bot. Thread-safe. {@link Lull} describes how the returned
 * futures complete.
 */
public interface Conversation {

  /**
   * Stores a user's message, and creates the conversation if necessary. Repeating a message id with
   * the same text changes nothing; with different text it is rejected.
   *
   * <p>Fails with {@code INVALID} if the message has neither text nor attachments. Fails with
   * {@code OVERLOADED} while the unanswered messages are at their {@link Limits} and a turn is
   * pending.
   */
  CompletableFuture<Receipt> post(Message message);

  /**
   * Like {@link #post}, for a source that cannot apply backpressure to one conversation, such as a
   * chat service. Past the limits, the oldest unanswered messages end as a {@code SUPPRESSED} turn
   * and remain as history. A message to a quarantined conversation is kept until that is repaired,
   * and its receipt has version 0.
   */
  CompletableFuture<Receipt> ingest(Message message);

  /**
   * Replaces a message's text. If the message is unanswered, a turn that covers it becomes stale;
   * otherwise only the history changes. Fails with {@code NOT_FOUND} if {@code messageId} is
   * unknown, and with {@code CONFLICT} if it is a bot's reply.
   */
  CompletableFuture<Receipt> edit(String messageId, String text);

  /** Like {@link #edit}, but neither discards nor starts a turn, as a live location requires. */
  CompletableFuture<Receipt> refreshMessage(String messageId, String text);

  /**
   * Removes a message's text and attachments. If the message is unanswered, a turn that covers it
   * becomes stale. Idempotent. Fails with {@code NOT_FOUND} if {@code messageId} is unknown.
   */
  CompletableFuture<Receipt> deleteMessage(String messageId);

  /**
   * Records that the channel accepted a part of a reply and later failed to deliver it. The
   * undelivered parts are removed from the model's history, and the reply gets a dead letter whose
   * redrive sends them. Idempotent.
   *
   * @param replyId the {@link Outgoing#id()} of a bot's or staff reply
   * @param part the {@link Outgoing#part()}
   * @param error the channel's error message; the first 2,000 characters are stored
   */
  CompletableFuture<Void> reportUndelivered(String replyId, int part, String error);

  /**
   * Returns the state that a channel stores for this conversation. Writing it does not create the
   * conversation, and {@link #erase} deletes it.
   */
  SharedState channelState();

  /**
   * Pauses the bot so that a person can answer, and ends its open turn. Messages that arrive before
   * {@link #resume} become history without a reply. Creates the conversation if necessary.
   */
  CompletableFuture<Void> pause();

  /** Resumes the bot, which answers the messages that arrive from now on. */
  CompletableFuture<Void> resume();

  /**
   * Stores a staff reply and pauses the bot. Idempotent by message id.
   *
   * @param deliver whether to send it on the bot's channel; false if the user already has it. A
   *     delivered reply cannot have attachments.
   */
  CompletableFuture<Receipt> replyAsStaff(Message message, boolean deliver);

  /**
   * Stores the application's message as the bot's, and sends it on the bot's channel. It does not
   * pause the bot, and unanswered messages stay the bot's. A repeated id is ignored.
   */
  CompletableFuture<Receipt> sendMessage(Message message);

  /**
   * Reads the state, and the messages and turns among the latest {@code limit} events, up to about
   * 4 MB. Fails with {@code NOT_FOUND} if the conversation is not stored.
   *
   * @param limit from 1 to {@link Limits#PAGE_ITEMS}
   */
  default CompletableFuture<ConversationView> view(int limit) {
    return view(limit, Long.MAX_VALUE);
  }

  /** Like {@link #view(int)}, for the events before {@link ConversationView#earlier()}. */
  CompletableFuture<ConversationView> view(int limit, long beforeEventId);

  /**
   * Reads the next events after {@code eventId}, oldest first; 0 reads from the start. If there are
   * none, waits up to {@code timeout} for one, and then completes with an empty list. Cancel the
   * future to stop waiting.
   */
  CompletableFuture<List<ConversationEvent>> eventsAfter(long eventId, Duration timeout);

  /**
   * Subscribes to the drafts that the conversation's turns start from now on. The caller must close
   * the subscription.
   */
  DraftSubscription subscribeToDrafts();

  /** Deletes the conversation with its timers, deliveries and dead letters. Idempotent. */
  CompletableFuture<Void> erase();
}
