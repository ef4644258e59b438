package dev.lull.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.internal.util.MessageSplitter;
import java.util.List;

/** Splits a text into parts, each of which is one send. */
@FunctionalInterface
public interface TextSplitter {
  /**
   * Returns at least one part. It runs inside a transaction, so it must be fast, deterministic and
   * free of side effects.
   *
   * @param channelState the conversation's {@link Conversation#channelState()}; empty for a run or
   *     an alert
   */
  List<String> split(String text, ObjectNode channelState);

  /**
   * Splits into parts of at most {@code maxChars}, preferring paragraph, sentence and word
   * boundaries.
   */
  static List<String> splitAt(String text, int maxChars) {
    return MessageSplitter.split(text, maxChars);
  }
}
