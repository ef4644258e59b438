package dev.lull.internal.conversation;

import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.StoredDocument;
import java.util.List;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Detects an automatic responder, which answers every reply with the same messages, faster than a
 * person can type them.
 */
@StoredDocument
final class LoopDetector {
  static final int MAX_REPEATS = 15;

  private static final long REACTION_TIME_MS = 2000;
  private static final long TYPING_MS_PER_CHAR = 100;
  private static final long MAX_INSTANT_DELAY_MS = 60_000;

  /** When the last reply was delivered, or 0. */
  private long repliedAt;

  /** The digest of the last burst that was instant and got a reply. */
  private @Nullable String digest;

  private int repeatCount;

  /** Returns the digest of a burst if it was instant, or else null. */
  @Nullable
  String getDigestIfInstant(List<PendingMessage> burst, Supplier<List<EventRecord>> loadEvents) {
    if (burst.isEmpty()) {
      return null;
    }
    PendingMessage first = burst.get(0);
    long maxDelayMs =
        Math.min(REACTION_TIME_MS + TYPING_MS_PER_CHAR * first.sizeChars, MAX_INSTANT_DELAY_MS);
    if (repliedAt == 0 || first.eventId - repliedAt > maxDelayMs) {
      return null;
    }
    StringBuilder content = new StringBuilder();
    for (EventRecord event : loadEvents.get()) {
      content
          .append(event.getMessage().getText())
          .append('\0')
          .append(event.payloadChars)
          .append(event.getMessage().toMessage().attachments());
    }
    return EntityKey.computeDigest(content.toString());
  }

  boolean isLoop(@Nullable String burstDigest) {
    return repeatCount >= MAX_REPEATS && burstDigest != null && burstDigest.equals(digest);
  }

  void recordReply(@Nullable String burstDigest, long now) {
    if (burstDigest == null) {
      repeatCount = 0;
    } else {
      repeatCount = burstDigest.equals(digest) ? repeatCount + 1 : 1;
    }
    digest = burstDigest;
    repliedAt = now;
  }
}
