package dev.lull.server.auth;

import com.google.auto.value.AutoValue;
import dev.lull.Person;
import java.time.Instant;
import javax.annotation.Nullable;

/** A browser's permission to post to one conversation, and to read its messages. */
@AutoValue
public abstract class ConversationToken {
  ConversationToken() {}

  public static ConversationToken of(
      ApiToken issuer,
      String bot,
      String conversation,
      @Nullable Person sender,
      Instant expiresAt) {
    return new AutoValue_ConversationToken(issuer, bot, conversation, sender, expiresAt);
  }

  /** The API token that requested this one. */
  public abstract ApiToken getIssuer();

  public abstract String getBot();

  public abstract String getConversation();

  /** The sender of every message that is posted with this token, or null for none. */
  public abstract @Nullable Person getSender();

  public abstract Instant getExpiresAt();
}
