package dev.lull.internal.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.spi.Answer;
import javax.annotation.Nullable;

/** A turn's answer that has not been delivered. */
@StoredDocument
final class PendingReply {
  /** Null for a silent turn, and after the text has moved to a delivery. */
  @Nullable String text;

  String source = "";
  boolean thenPause;
  @Nullable String fallbackReason;

  static PendingReply of(Answer answer, String source, @Nullable String fallbackReason) {
    JsonNode output = answer.output();
    PendingReply reply = new PendingReply();
    reply.text = output == null ? null : output.asText();
    reply.source = source;
    reply.thenPause = answer.pause();
    reply.fallbackReason = fallbackReason;
    return reply;
  }
}
