package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.spi.Outgoing;
import dev.lull.spi.Sender;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * Searches for a part's correlation id in the messages posted since its reply was created. Slack's
 * history is eventually consistent, so a missing id does not prove that the send failed.
 */
final class SlackDeliveryVerifier implements Sender.DeliveryVerifier {
  /** The largest clock difference at which webhook signatures are still accepted. */
  private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(5);

  private final SlackClient client;

  SlackDeliveryVerifier(SlackClient client) {
    this.client = client;
  }

  @Override
  public CompletionStage<Boolean> isDelivered(Outgoing part) {
    CompositeConversationId id = CompositeConversationId.parseId(part.reply().conversation());
    Map<String, String> query = new HashMap<>();
    query.put("channel", id.getParentId());
    query.put("oldest", Long.toString(part.timestamp().minus(MAX_CLOCK_SKEW).getEpochSecond()));
    query.put("include_all_metadata", "true");
    query.put("limit", "200");
    String threadTs = SlackThreads.getReplyThread(part.reply());
    if (threadTs != null) {
      query.put("ts", threadTs);
    }
    return client
        .callReadMethod(threadTs == null ? "conversations.history" : "conversations.replies", query)
        .thenApply(
            page ->
                CorrelationIds.requireMatch(
                    part, page.path("messages"), SlackDeliveryVerifier::getCorrelationId, "Slack"));
  }

  private static String getCorrelationId(JsonNode message) {
    return readText(message.path("metadata").path("event_payload"), CorrelationIds.FIELD);
  }
}
