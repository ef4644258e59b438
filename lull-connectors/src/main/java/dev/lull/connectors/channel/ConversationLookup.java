package dev.lull.connectors.channel;

import dev.lull.Conversation;
import dev.lull.Lull;
import dev.lull.LullException;
import java.util.concurrent.CompletionStage;

/** Gives an {@link Update} access to the conversations of its bot. */
public final class ConversationLookup {
  private final Lull lull;
  private final String bot;

  ConversationLookup(Lull lull, String bot) {
    this.lull = lull;
    this.bot = bot;
  }

  /** Returns a handle. The conversation need not exist. */
  public Conversation getConversation(String conversationId) {
    return lull.conversation(bot, conversationId);
  }

  /** Returns the conversation of a reply, or fails with {@code NOT_FOUND}. */
  public CompletionStage<Conversation> findByReplyId(String replyId) {
    return lull.findConversationById(replyId)
        .thenApply(
            summary -> {
              if (!summary.bot().equals(bot)) {
                throw LullException.notFound("reply " + replyId + " of bot " + bot);
              }
              return getConversation(summary.conversation());
            });
  }

  Lull getLull() {
    return lull;
  }
}
