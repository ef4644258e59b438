package dev.lull.connectors.channel.whatsapp;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.connectors.internal.channel.DeliveryReceipts;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts one business number's messages and delivery statuses to updates. */
final class WhatsAppEventParser {
  /** The field of a sent message that WhatsApp repeats in each of its statuses. */
  static final String CORRELATION_ID_FIELD = "biz_opaque_callback_data";

  private static final Logger LOG = LoggerFactory.getLogger(WhatsAppEventParser.class);

  private final String phoneNumberId;

  WhatsAppEventParser(String phoneNumberId) {
    this.phoneNumberId = phoneNumberId;
  }

  /** An app's webhook receives the events of all its numbers. */
  List<Update> parseBatch(JsonNode batch) {
    return streamItems(batch.path("entry"))
        .flatMap(entry -> streamItems(entry.path("changes")))
        .map(change -> change.path("value"))
        .filter(value -> readText(value.path("metadata"), "phone_number_id").equals(phoneNumberId))
        .flatMap(WhatsAppEventParser::parseChange)
        .flatMap(Optional::stream)
        .collect(toList());
  }

  private static Stream<Optional<Update>> parseChange(JsonNode change) {
    return Stream.of(
            streamItems(change.path("statuses")).map(WhatsAppEventParser::parseStatus),
            streamItems(change.path("message_echoes")).map(WhatsAppMessageMapper::readStaffMessage),
            streamItems(change.path("messages"))
                .map(json -> WhatsAppMessageMapper.readUserMessage(json, change.path("contacts"))))
        .flatMap(Function.identity());
  }

  private static Optional<Update> parseStatus(JsonNode status) {
    String correlationId = readText(status, CORRELATION_ID_FIELD);
    if (!CorrelationIds.isValid(correlationId)) {
      return Optional.empty();
    }
    String recipientId = readText(status, "recipient_id");
    Optional<String> error = findDeliveryError(status);
    if (error.isPresent()) {
      // Operators have alerts that match this text.
      LOG.warn(
          "WhatsApp took reply {} in conversation {} but did not deliver it: {}",
          correlationId,
          recipientId,
          error.get());
    }
    Optional<String> reason = error.map(description -> "WhatsApp " + description);
    // Finds the conversation by reply id, because recipientId can differ from its id.
    return Optional.of(
        Update.withLookup(
            recipientId,
            lookup ->
                lookup
                    .findByReplyId(CorrelationIds.getReplyId(correlationId))
                    .thenApply(DeliveryReceipts::new)
                    .thenCompose(
                        receipts ->
                            receipts.recordStatus(readText(status, "id"), correlationId, reason))));
  }

  private static Optional<String> findDeliveryError(JsonNode status) {
    return readText(status, "status").equals("failed")
        ? Optional.of(WhatsAppClient.describeError(status.path("errors").path(0)))
        : Optional.empty();
  }
}
