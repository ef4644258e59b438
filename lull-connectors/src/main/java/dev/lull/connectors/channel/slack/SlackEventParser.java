package dev.lull.connectors.channel.slack;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * Selects the events that are for the bot. A message's id derives from its {@code ts}, so the
 * {@code message} and {@code app_mention} events of one mention are stored once.
 */
final class SlackEventParser {
  private final Groups groups;
  private final boolean usesThreads;

  SlackEventParser(Groups groups, boolean usesThreads) {
    this.groups = groups;
    this.usesThreads = usesThreads;
  }

  List<Update> parseEvent(JsonNode envelope) {
    SlackEvent event = new SlackEvent(envelope);
    boolean isAddressed = groups == Groups.ALL || event.addressesBot();
    boolean isNewTopLevel = event.getAction() == SlackEvent.Action.POSTED && event.isTopLevel();
    if (!event.isMessageFromPerson() || (isNewTopLevel && !isAddressed)) {
      return List.of();
    }
    String channelId = event.getChannelId();
    if (event.isTopLevel() && (event.isDirect() || !usesThreads)) {
      return List.of(
          new Update(channelId, target -> applyEvent(target, event, event.getTs(), isAddressed)));
    }
    return List.of(
        Update.withLookup(
            CompositeConversationId.formatId(channelId, event.getThreadTs()),
            lookup -> {
              SlackThreads channel = new SlackThreads(lookup, channelId);
              CompletionStage<Optional<String>> root =
                  isNewTopLevel
                      ? channel.assignRoot(event.getTs(), event.getUserId()).thenApply(Optional::of)
                      : channel.findRoot(event.getThreadTs());
              return root.thenCompose(found -> applyInThread(channel, event, found, isAddressed));
            }));
  }

  /** A follow-up in the bot's thread needs no mention, unless it starts with another user's. */
  private static CompletionStage<?> applyInThread(
      SlackThreads channel, SlackEvent event, Optional<String> root, boolean isAddressed) {
    boolean isFollowUp = root.isPresent() && !event.startsWithMention();
    String rootTs = root.orElse(event.getThreadTs());
    String messageId = SlackThreads.createMessageId(event.getTs(), event.getThreadTs(), rootTs);
    return applyEvent(channel.getConversation(rootTs), event, messageId, isAddressed || isFollowUp);
  }

  private static CompletionStage<?> applyEvent(
      Conversation conversation, SlackEvent event, String messageId, boolean isForBot) {
    Message message = event.readMessage(messageId);
    switch (event.getAction()) {
      case DELETED:
        return conversation.deleteMessage(messageId);
      case REFRESHED:
        return conversation.refreshMessage(messageId, message.text());
      case EDITED:
        // An edit may have removed the mention from a stored message.
        return isForBot
            ? Update.editOrPost(conversation, message)
            : conversation.edit(messageId, message.text());
      default:
        return isForBot ? conversation.ingest(message) : completedFuture(null);
    }
  }
}
