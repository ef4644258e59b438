package dev.lull.connectors.internal.channel;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import java.util.function.Function;

/** Ids in the metadata of sent messages, by which Lull recognizes them in a service's events. */
public final class CorrelationIds {
  /** The name of the metadata field, for services that accept custom fields. */
  public static final String FIELD = "lull_part";

  private CorrelationIds() {}

  /** Returns the correlation id of {@code part}, which is the same for every resend. */
  public static String formatId(Outgoing part) {
    return part.id() + "." + part.part();
  }

  /**
   * Returns whether {@code correlationId} has Lull's format. Other senders can use the same field.
   */
  public static boolean isValid(String correlationId) {
    return correlationId.matches("reply_\\w+\\.[0-9]{1,9}");
  }

  /** Returns the reply id in a valid {@code correlationId}. */
  public static String getReplyId(String correlationId) {
    return correlationId.substring(0, correlationId.indexOf('.'));
  }

  /** Returns the part index in a valid {@code correlationId}. */
  public static int getPartIndex(String correlationId) {
    return Integer.parseInt(correlationId.substring(correlationId.indexOf('.') + 1));
  }

  /**
   * Returns true if {@code messages}, which may be incomplete, contains {@code part}.
   *
   * @throws SendException with an unsure outcome otherwise
   */
  public static boolean requireMatch(
      Outgoing part, JsonNode messages, Function<JsonNode, String> idExtractor, String service) {
    if (WebhookPayloads.streamItems(messages).map(idExtractor).noneMatch(formatId(part)::equals)) {
      throw createUnverifiedError(service);
    }
    return true;
  }

  /** Creates the failure of a verification that neither confirms nor refutes the delivery. */
  public static SendException createUnverifiedError(String service) {
    return SendException.unsure(service + " cannot confirm that the message was delivered", null);
  }
}
