package dev.lull.connectors.internal.channel;

import com.google.auto.value.AutoValue;
import javax.annotation.Nullable;

/** A conversation id of the form {@code parentId} or {@code parentId:childId}. */
@AutoValue
public abstract class CompositeConversationId {
  public static String formatId(String parentId, @Nullable String childId) {
    return childId == null ? parentId : parentId + ":" + childId;
  }

  public static CompositeConversationId parseId(String conversationId) {
    String[] parts = conversationId.split(":", 2);
    return new AutoValue_CompositeConversationId(parts[0], parts.length == 2 ? parts[1] : null);
  }

  /** Returns the id of the chat, channel or account. */
  public abstract String getParentId();

  /** Returns the id of the topic, thread or conversation within the parent, or null. */
  public abstract @Nullable String getChildId();
}
