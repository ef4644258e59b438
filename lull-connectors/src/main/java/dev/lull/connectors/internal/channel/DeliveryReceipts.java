package dev.lull.connectors.internal.channel;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.spi.Outgoing;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * A service's delivery reports for the latest reply parts of a conversation. Receipts are durable
 * and shared by all nodes. Each maps the service's message id to the part's correlation id.
 */
public final class DeliveryReceipts {
  private static final String RECEIPTS_FIELD = "receipts";
  private static final String CORRELATION_ID_FIELD = "correlation_id";
  private static final String FAILED_FIELD = "failed";
  private static final int MAX_RECEIPTS = 50;

  private final Conversation conversation;

  public DeliveryReceipts(Conversation conversation) {
    this.conversation = conversation;
  }

  /**
   * Records that the service accepted the part, or reports it as undelivered if {@code error} is
   * present. An acceptance never overrides the message's failure. A duplicate failure is ignored,
   * because a redrive may have delivered the part since, with the same correlation id and another
   * {@code serviceMessageId}.
   */
  public CompletionStage<?> recordStatus(
      String serviceMessageId, String correlationId, Optional<String> error) {
    if (error.isEmpty()) {
      return updateReceipt(
          serviceMessageId, receipt -> receipt.put(CORRELATION_ID_FIELD, correlationId));
    }
    return readReceipts()
        .thenCompose(
            receipts ->
                receipts.path(serviceMessageId).has(FAILED_FIELD)
                    ? completedFuture(null)
                    : reportFailure(serviceMessageId, correlationId, error.get()));
  }

  /** Returns whether the service has accepted {@code part} and has not failed it. */
  public CompletionStage<Boolean> isAccepted(Outgoing part) {
    return readReceipts()
        .thenApply(
            receipts ->
                streamItems(receipts)
                    .filter(receipt -> !receipt.has(FAILED_FIELD))
                    .anyMatch(
                        receipt ->
                            readText(receipt, CORRELATION_ID_FIELD)
                                .equals(CorrelationIds.formatId(part))));
  }

  /** Returns the id under which Lull stores a message: the reply id, or else the service's id. */
  public CompletionStage<String> resolveMessageId(String serviceMessageId) {
    return readReceipts()
        .thenApply(receipts -> readText(receipts.path(serviceMessageId), CORRELATION_ID_FIELD))
        .thenApply(
            correlationId ->
                CorrelationIds.isValid(correlationId)
                    ? CorrelationIds.getReplyId(correlationId)
                    : serviceMessageId);
  }

  private CompletionStage<ObjectNode> reportFailure(
      String serviceMessageId, String correlationId, String error) {
    return conversation
        .reportUndelivered(
            CorrelationIds.getReplyId(correlationId),
            CorrelationIds.getPartIndex(correlationId),
            error)
        .thenCompose(
            done ->
                updateReceipt(
                    serviceMessageId,
                    receipt ->
                        receipt.put(CORRELATION_ID_FIELD, correlationId).put(FAILED_FIELD, true)));
  }

  private CompletionStage<JsonNode> readReceipts() {
    return conversation.channelState().get().thenApply(state -> state.path(RECEIPTS_FIELD));
  }

  private CompletionStage<ObjectNode> updateReceipt(
      String serviceMessageId, Consumer<ObjectNode> change) {
    return conversation
        .channelState()
        .update(
            ChannelStates.TIME_TO_LIVE,
            state -> {
              change.accept(state.with(RECEIPTS_FIELD).with(serviceMessageId));
              ChannelStates.evictOldest(state.with(RECEIPTS_FIELD), MAX_RECEIPTS);
              return state;
            });
  }
}
