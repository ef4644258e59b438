package dev.lull.connectors.channel.chatwoot;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.connectors.internal.channel.DeliveryReceipts;
import dev.lull.spi.Outgoing;
import java.util.concurrent.CompletionStage;

/**
 * A bot can read only echoes and the last message, so it can confirm delivery but not refute it.
 */
final class ChatwootDeliveryVerifier {
  private ChatwootDeliveryVerifier() {}

  static CompletionStage<Boolean> isDelivered(
      ChatwootClient client, Conversation conversation, Outgoing part) {
    return new DeliveryReceipts(conversation)
        .isAccepted(part)
        .thenCompose(isEchoed -> isEchoed ? completedFuture(true) : checkLastMessage(client, part));
  }

  private static CompletionStage<Boolean> checkLastMessage(ChatwootClient client, Outgoing part) {
    return client
        .fetchConversation(part.reply().conversation())
        .thenApply(
            json ->
                CorrelationIds.requireMatch(
                    part,
                    json.path("messages"),
                    ChatwootDeliveryVerifier::getCorrelationIdUnlessFailed,
                    "Chatwoot"));
  }

  /** A failed message must not confirm its redrive, which has the same correlation id. */
  private static String getCorrelationIdUnlessFailed(JsonNode message) {
    return ChatwootMessageMapper.findDeliveryError(message).isPresent()
        ? ""
        : ChatwootMessageMapper.getCorrelationId(message);
  }
}
