package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.connectors.channel.ConversationLookup;
import dev.lull.connectors.internal.channel.ChannelStates;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.view.ConversationSummary.State;
import dev.lull.view.ConversationView;
import dev.lull.view.Reply;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * Maps the threads of one channel to conversations.
 *
 * <p>A thread is normally the conversation {@code channel:ts}. A top-level message instead joins
 * its author's previous thread while that awaits its first reply, so a burst gets one reply. Its
 * own thread then becomes an alias of that <i>root</i> thread. Aliases and each author's latest
 * root are stored as channel state, whose atomic updates make all nodes agree.
 */
final class SlackThreads {
  private static final String ROOT = "root";
  private static final int MAX_INSPECTED_EVENTS = 100;

  /** Covers Slack's last regular retry, 5 minutes after the event. */
  private static final Duration MAX_BURST_DURATION = Duration.ofMinutes(10);

  /** A root without a conversation is being stored by another request only if it is this recent. */
  private static final Duration MAX_STORE_DELAY = Duration.ofSeconds(10);

  private final ConversationLookup lookup;
  private final String channelId;

  SlackThreads(ConversationLookup lookup, String channelId) {
    this.lookup = lookup;
    this.channelId = channelId;
  }

  /** A message in an alias thread has that thread in its id, so that the reply can go there. */
  static String createMessageId(String ts, String threadTs, String rootTs) {
    return CompositeConversationId.formatId(ts, threadTs.equals(rootTs) ? null : threadTs);
  }

  /** Returns the thread of the first message that {@code reply} answers, or null for top level. */
  static @Nullable String getReplyThread(Reply reply) {
    String rootTs = CompositeConversationId.parseId(reply.conversation()).getChildId();
    if (rootTs == null || reply.covers().isEmpty()) {
      return rootTs;
    }
    // A message that was posted through Lull's API can have any id.
    String messageId = reply.covers().get(0);
    return messageId.matches("[0-9.]+:[0-9.]+")
        ? CompositeConversationId.parseId(messageId).getChildId()
        : rootTs;
  }

  Conversation getConversation(String rootTs) {
    return lookup.getConversation(CompositeConversationId.formatId(channelId, rootTs));
  }

  /** Returns the root of a thread, or empty if the bot does not participate in the thread. */
  CompletionStage<Optional<String>> findRoot(String threadTs) {
    return readRoot(threadTs)
        .thenCompose(
            root ->
                root.isPresent()
                    ? completedFuture(root)
                    : findView(threadTs, 1).thenApply(view -> view.map(found -> threadTs)));
  }

  /** Returns the root for a new top-level message. A repeated call returns the same root. */
  CompletionStage<String> assignRoot(String ts, String userId) {
    return findRoot(ts)
        .thenCompose(
            assigned ->
                assigned.isPresent()
                    ? completedFuture(assigned.get())
                    : joinOrStartBurst(ts, "@" + userId)
                        .thenCompose(
                            rootTs ->
                                replaceRoot(
                                    ts, Optional.empty(), rootTs, ChannelStates.TIME_TO_LIVE)));
  }

  private CompletionStage<String> joinOrStartBurst(String ts, String authorKey) {
    return readRoot(authorKey)
        .thenCompose(
            previous ->
                previous
                    .map(rootTs -> isBurstOpen(rootTs, ts))
                    .orElse(completedFuture(false))
                    .thenCompose(
                        isOpen ->
                            isOpen
                                ? completedFuture(previous.orElseThrow())
                                : replaceRoot(authorKey, previous, ts, MAX_BURST_DURATION)));
  }

  private CompletionStage<Boolean> isBurstOpen(String rootTs, String ts) {
    double gapSeconds = Math.abs(Double.parseDouble(ts) - Double.parseDouble(rootTs));
    if (gapSeconds > MAX_BURST_DURATION.toSeconds()) {
      return completedFuture(false);
    }
    return Futures.recoverWith(
        findView(rootTs, MAX_INSPECTED_EVENTS)
            .thenApply(
                view ->
                    view.map(SlackThreads::awaitsFirstReply)
                        .orElse(gapSeconds <= MAX_STORE_DELAY.toSeconds())),
        // A quarantined conversation must not block its author's next one.
        failure ->
            Futures.hasKind(failure, LullException.Kind.CONFLICT)
                ? completedFuture(false)
                : failedFuture(failure));
  }

  private static boolean awaitsFirstReply(ConversationView view) {
    State state = view.summary().state();
    return (state == State.WAITING || state == State.GENERATING)
        && view.messages().stream().allMatch(message -> message.role() == Message.Role.USER);
  }

  private CompletionStage<Optional<ConversationView>> findView(String rootTs, int eventCount) {
    return Futures.findOptional(getConversation(rootTs).view(eventCount));
  }

  private CompletionStage<Optional<String>> readRoot(String key) {
    return getConversation(key).channelState().get().thenApply(SlackThreads::parseRoot);
  }

  /** Compare-and-set. Returns the stored root, which a concurrent request may have set. */
  private CompletionStage<String> replaceRoot(
      String key, Optional<String> expectedRoot, String newRoot, Duration timeToLive) {
    UnaryOperator<ObjectNode> change =
        state ->
            !state.has(ROOT) || parseRoot(state).equals(expectedRoot)
                ? state.put(ROOT, newRoot)
                : state;
    return getConversation(key)
        .channelState()
        .update(timeToLive, change)
        .thenApply(state -> readText(state, ROOT));
  }

  private static Optional<String> parseRoot(ObjectNode state) {
    return Optional.ofNullable(readTextOrNull(state, ROOT));
  }
}
