package dev.lull.connectors.channel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.Lull;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.spi.Sender;
import dev.lull.spi.TextSplitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The adapter for one chat service. Extend it to add a service. An implementation must be
 * thread-safe and must not block or retry. It keeps durable state only in {@link
 * Conversation#channelState()}.
 */
public abstract class Channel {
  private final String service;
  private final int maxChars;
  private final AttachmentSource attachmentSource;
  private final CompletableFuture<Lull> startedLull = new CompletableFuture<>();

  /**
   * Creates a channel.
   *
   * @param service the service's name in lower case, which is the scheme of its attachment URIs
   * @param maxChars the maximum length of one message
   * @param token the service's API token. It also signs attachment URLs, because all nodes share
   *     it.
   * @throws dev.lull.LullException if {@code token} is blank or is not a valid header value
   */
  protected Channel(String service, int maxChars, String token) {
    this.service = service;
    this.maxChars = maxChars;
    this.attachmentSource =
        new AttachmentSource(
            service, ChatServiceClient.requireSecret("token", token), this::download);
  }

  /** Returns the service's name in lower case. */
  public final String service() {
    return service;
  }

  /** Returns the source from which the service's attachments are downloaded. */
  public final AttachmentSource files() {
    return attachmentSource;
  }

  /** Returns whether {@code callback} has the service's valid signature or secret. */
  public abstract boolean isAuthentic(Callback callback);

  /**
   * Parses an authenticated request. Echoes and unused event types produce no update.
   *
   * @throws dev.lull.LullException if the body is not JSON
   */
  public abstract CompletionStage<Inbound> read(Callback callback);

  /** Returns the HTTP status that makes the service redeliver a request. The default is 503. */
  public int retryStatus() {
    return 503;
  }

  /** Sends one part of a reply, or fails with a {@link SendException}. */
  protected abstract CompletionStage<?> send(String conversation, Outgoing part);

  /**
   * Splits a reply into the parts that {@link #send} receives. It runs in a database transaction,
   * so it must be fast and free of side effects.
   *
   * @param maxChars the service's limit, or the destination's {@code splitAt} if that is lower
   * @param channelState the conversation's {@link dev.lull.Conversation#channelState()}
   */
  protected List<String> splitReply(String text, int maxChars, ObjectNode channelState) {
    return TextSplitter.splitAt(text, maxChars);
  }

  /** Downloads the file {@code reference}, or fails if it exceeds {@code maxBytes}. */
  protected abstract CompletionStage<byte[]> download(String reference, int maxBytes);

  /** Returns the service's typing indicator. It is called once, by {@link Channels#connect}. */
  protected abstract Indicator indicator();

  /** Returns the preview for the drafts of a streaming bot. The default is empty. */
  protected Optional<DraftDisplay> getDraftDisplay() {
    return Optional.empty();
  }

  /** Returns a verifier for sends with an unknown outcome. The default is empty. */
  protected Optional<Sender.DeliveryVerifier> finder() {
    return Optional.empty();
  }

  /**
   * Returns a sender that forwards {@code conversation.paused} events to the service's own agents.
   * The default is empty.
   */
  protected Optional<Sender> handoff() {
    return Optional.empty();
  }

  /** Starts polling for updates. Returns empty, the default, if the channel receives webhooks. */
  protected Optional<Polling> poll(Lull lull, Inbox inbox) {
    return Optional.empty();
  }

  /**
   * Returns a conversation, for a {@link #finder} or {@link #handoff} that reads stored state. It
   * completes after {@link Channels#start}, or after an {@link Inbox} has stored the result of
   * {@link #createInbound}.
   */
  protected final CompletionStage<Conversation> getConversation(String bot, String conversationId) {
    return startedLull.thenApply(lull -> lull.conversation(bot, conversationId));
  }

  /** Like {@link Inbound#of}, for a channel that uses {@link #getConversation}. */
  protected final Inbound createInbound(List<Update> updates) {
    List<Update> allUpdates = new ArrayList<>(updates);
    if (!startedLull.isDone()) {
      // A program that only receives webhooks need not call Channels.start.
      allUpdates.add(
          Update.withLookup(
              "",
              lookup -> CompletableFuture.completedFuture(startedLull.complete(lookup.getLull()))));
    }
    return Inbound.of(allUpdates);
  }

  /** Replaces any earlier instance, because a program can reuse a channel after a restart. */
  final void setLull(Lull lull) {
    startedLull.obtrudeValue(lull);
  }

  final int getMaxChars() {
    return maxChars;
  }

  /** A running poller. */
  public interface Polling {
    /** Stops polling. Updates that were fetched but not stored are fetched again later. */
    void stop();

    /**
     * Completes after {@link #stop}, once the last request has ended and another poller may start.
     * The default is already complete.
     */
    default CompletionStage<Void> getTermination() {
      return CompletableFuture.completedFuture(null);
    }
  }
}
