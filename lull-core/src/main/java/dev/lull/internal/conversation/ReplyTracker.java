package dev.lull.internal.conversation;

import static java.util.Objects.requireNonNull;

import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.TurnRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.view.DeliveryState;
import dev.lull.view.Outcome;
import dev.lull.view.Reply;
import dev.lull.view.Turn;
import java.util.List;
import javax.annotation.Nullable;

/** Keeps the stored replies, and so the model's history, consistent with what the user received. */
final class ReplyTracker {
  /**
   * A staff reply's delivery number is its event's id followed by these random bits, so a failure
   * report leads to the event without an index.
   */
  private static final int RANDOM_BITS = 20;

  private static final DeliveryState PENDING = DeliveryState.of(DeliveryState.Status.PENDING, null);

  private final ConversationStateMachine conversation;
  private final CommandContext context;
  private final EventLog log;

  ReplyTracker(ConversationStateMachine conversation) {
    this.conversation = conversation;
    this.context = conversation.getContext();
    this.log = conversation.getLog();
  }

  void sendStaffReply(ResourceName channel, EventRecord record) {
    record.deliveryNumber =
        record.getId() << RANDOM_BITS | context.getRandom().nextLong(1L << RANDOM_BITS);
    record.setDeliveryState(PENDING);
    record.source = record.getMessage().getRole() == Message.Role.STAFF ? "" : Reply.APPLICATION;
    PublicId id = new PublicId(PublicId.Kind.REPLY, context.getKey(), record.deliveryNumber);
    conversation
        .getOutbox()
        .add(
            context,
            conversation.createReply(
                channel, id, record.getMessage().getText(), List.of(), getSource(record)));
  }

  /** Handles a redrive of a reply's dead letter. */
  void recordRedrive(PublicId replyId) {
    EventRecord record = findEvent(replyId);
    if (record != null) {
      record.setDeliveryState(PENDING);
      log.save(record);
    }
  }

  private @Nullable EventRecord findEvent(PublicId replyId) {
    EventRecord staffReply =
        context.getRecords().get(EventRecord.TABLE, replyId.getNumber() >> RANDOM_BITS);
    return staffReply != null && staffReply.deliveryNumber == replyId.getNumber()
        ? staffReply
        : log.findMessage(replyId.toString());
  }

  /** Handles the end of a delivery that belongs to no open turn: a staff reply or a redrive. */
  void recordEnd(Delivery delivery, long deadLetterNumber) {
    EventRecord record = findEvent(delivery.getId());
    Reply reply = Reply.from(delivery.getData());
    if (record != null) {
      record.deadLetterNumber = deadLetterNumber;
      updateEvent(record, delivery);
    } else if (delivery.isDelivered()
        && !reply.source().equals(Reply.STAFF)
        && !reply.source().equals(Reply.APPLICATION)) {
      // No part of this reply had arrived, so it joins the history only now.
      EventRecord appended = log.appendBotReply(delivery.getId(), reply.text());
      appended.covers = reply.covers();
      appended.source = reply.source();
    }
  }

  private void updateEvent(EventRecord record, Delivery delivery) {
    String deliveredText = delivery.getDeliveredText();
    if (deliveredText != null
        && !record.isDeleted()
        && record.getMessage().getRole() == Message.Role.ASSISTANT) {
      record.replaceText(deliveredText);
    }
    record.dropped = deliveredText == null || record.isDeleted();
    record.setDeliveryState(delivery.toView());
    TurnRecord turn = record.event.turn;
    if (turn != null && turn.outcome == Turn.Result.REPLIED && !delivery.isDelivered()) {
      turn.outcome = Turn.Result.UNDELIVERED;
      turn.reason = delivery.getError();
      conversation.getTools().getLedger().markUnreported(record.getId());
    }
    log.save(record);
  }

  /**
   * Applies a late failure report to the reply's delivery, in the outbox, in a dead letter or
   * finished.
   */
  void reportUndelivered(PublicId replyId, int part, String error) {
    if (conversation
        .getOutbox()
        .update(context, replyId, delivery -> delivery.reportLostPart(part, error))) {
      return;
    }
    EventRecord record = findEvent(replyId);
    if (record == null || wasPartCancelled(record, part)) {
      throw LullException.notFound("reply " + replyId + " in this conversation");
    }
    if (record.deadLetterNumber == 0) {
      Delivery delivery = recreateDelivery(replyId, record);
      delivery.reportLostPart(part, error);
      record.deadLetterNumber = conversation.openDeadLetter(DeadLetterRecord.ofDelivery(delivery));
      updateEvent(record, delivery);
      return;
    }
    DeadLetterRecord deadLetter =
        context.getRecords().get(DeadLetterRecord.TABLE, record.deadLetterNumber);
    if (deadLetter != null && deadLetter.isOpen()) {
      Delivery delivery = requireNonNull(deadLetter.getDelivery());
      delivery.reportLostPart(part, error);
      context.getRecords().put(DeadLetterRecord.TABLE, record.deadLetterNumber, deadLetter);
      updateEvent(record, delivery);
    }
  }

  /** A pause cancels the unconfirmed parts, so the event does not contain them. */
  private static boolean wasPartCancelled(EventRecord record, int part) {
    TurnRecord turn = record.event.turn;
    return turn != null
        && turn.outcome == Turn.Result.PAUSED
        && part >= turn.sends.stream().filter(send -> send.getOutcome() == Outcome.OK).count();
  }

  private static String getSource(EventRecord reply) {
    if (reply.event.turn != null) {
      return requireNonNull(reply.event.turn.source);
    }
    return reply.getMessage().getRole() == Message.Role.STAFF ? Reply.STAFF : reply.source;
  }

  private Delivery recreateDelivery(PublicId replyId, EventRecord record) {
    ResourceName channel = conversation.getConfig().getChannel();
    if (channel == null) {
      throw LullException.conflict("bot " + conversation.getState().bot + " has no channel");
    }
    TurnRecord turn = record.event.turn;

    Delivery delivery =
        conversation.createReply(
            channel,
            replyId,
            record.getMessage().getText(),
            turn != null ? turn.covers : record.covers,
            getSource(record));
    delivery.markAllPartsAccepted();
    return delivery;
  }
}
