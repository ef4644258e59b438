package dev.lull.bench.workload;

import dev.lull.spi.ChatMessage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An engine that answers each burst of messages once. */
public interface ChatEngine extends AutoCloseable {
  /** Long enough that a burst's messages merge even when the engine is saturated. */
  Duration DEBOUNCE_WINDOW = Duration.ofMillis(200);

  String BOT_NAME = "support";

  String SYSTEM_PROMPT = "You help our customers. Be brief and kind.";

  /** The stub model. Its answer includes the user message count, which detects a wrong prompt. */
  static String generateAnswer(List<ChatMessage> prompt) {
    return formatAnswer(
        prompt.stream().filter(message -> message.role() == ChatMessage.Role.USER).count());
  }

  /** Returns the expected answer to a prompt with {@code messageCount} user messages. */
  static String formatAnswer(long messageCount) {
    return "Sorry for your "
        + messageCount
        + " messages. Your parcel left today and arrives tomorrow.";
  }

  /** Completes when the message is committed. {@code index} is zero-based per conversation. */
  CompletableFuture<?> postMessage(String conversation, int index, String id, String text);

  /** Waits until all completed deliveries are recorded in the database. */
  void drain();

  /**
   * Counts the conversations with this id prefix and {@code messageCount} messages, all answered.
   */
  long countAnsweredConversations(String prefix, int messageCount);

  @Override
  void close();
}
