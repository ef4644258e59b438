package dev.lull.internal.conversation;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.util.Preconditions;

/** Identifies a conversation by its bot's name and its external id. */
public final class ConversationRef {
  private final String bot;
  private final String conversation;
  private final EntityKey key;

  public ConversationRef(String bot, String conversation) {
    this.bot = bot;
    this.conversation = Preconditions.checkId("the conversation's id", conversation);
    this.key = ConversationState.getKey(bot, conversation);
  }

  public String getBot() {
    return bot;
  }

  public String getConversation() {
    return conversation;
  }

  public EntityKey getKey() {
    return key;
  }
}
