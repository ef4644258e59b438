package dev.lull.simulation;

import dev.lull.internal.conversation.ConversationRef;
import dev.lull.internal.conversation.ReportUndeliveredCommand;
import dev.lull.internal.execution.Command;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.view.Reply;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * The chat service and the webhooks. Records which sends were accepted, regardless of the response
 * to Lull.
 */
final class FakeReceiver {
  /** How a receiver responds to a send or to a tool call. */
  enum Behavior {
    ACCEPT(true),
    ACCEPT_SLOWLY(true),
    ACCEPT_AND_FAIL(true),
    ACCEPT_AND_HANG(true),
    DROP_AND_FAIL(false),
    DROP_AND_HANG(false),
    REFUSE_CONNECTION(false),
    THROTTLE(false),
    REJECT(false);

    final boolean isAccepted;

    Behavior(boolean isAccepted) {
      this.isAccepted = isAccepted;
    }

    boolean isSuccess() {
      return this == ACCEPT || this == ACCEPT_SLOWLY;
    }

    boolean isHang() {
      return this == ACCEPT_AND_HANG || this == DROP_AND_HANG;
    }

    /** Whether Lull is told that nothing was delivered, and that it may retry. */
    boolean isNotDelivered() {
      return this == REFUSE_CONNECTION || this == THROTTLE;
    }
  }

  private final SimulationContext context;
  private final Cluster cluster;
  private final List<Behavior> faultyBehaviors;
  private final int faultPercent;
  private final SimulatedClient client;
  private final int lossPercent;
  private final List<Consumer<Reply>> replyListeners = new ArrayList<>();

  FakeReceiver(SimulationContext context, Cluster cluster, SimulatedClient client) {
    this.client = client;
    this.lossPercent = context.random.pickValue(0, 0, 25);
    this.context = context;
    this.cluster = cluster;
    this.faultyBehaviors = context.random.pickSubset(EnumSet.allOf(Behavior.class));
    this.faultPercent = context.random.pickValue(0, 20, 60);
  }

  /** Registers a listener for each reply part that reaches its user. */
  void addReplyListener(Consumer<Reply> listener) {
    replyListeners.add(listener);
  }

  CompletionStage<?> receiveSend(String destination, Outgoing outgoing) {
    Node node = cluster.getCurrentNode();
    boolean isFaulty = context.isFaultPhase() && context.random.isWithinPercent(faultPercent);
    Behavior behavior = isFaulty ? context.random.pickElement(faultyBehaviors) : Behavior.ACCEPT;
    RecordedSend send =
        new RecordedSend(
            destination, outgoing, context.getTimeMs(), behavior.isAccepted, node.hasJustResumed());
    context.history.sends.add(send);
    context.coverage.increment(behavior);
    context.coverage.incrementIf(outgoing.part() > 0, CoverageCounters.Case.LATER_PART_SENT);
    context.coverage.incrementIf(
        outgoing.type().equals(Outgoing.ALERT), CoverageCounters.Case.ALERT);
    context.coverage.incrementIf(send.isAfterResume, CoverageCounters.Case.SENT_AFTER_RESUME);
    context.trace.addLine(node, () -> "sends " + send + " to " + destination + ": " + behavior);

    if (send.isAccepted && send.isReply()) {
      deliverOrLoseReply(send);
    }
    CompletableFuture<Void> response = new CompletableFuture<>();
    int latencyMs = context.random.nextInt(2, behavior == Behavior.ACCEPT_SLOWLY ? 5000 : 300);
    if (behavior.isSuccess()) {
      context.scheduleTask(latencyMs, () -> response.complete(null));
      cluster.injectDuplicateResult(
          CoverageCounters.Case.DUPLICATE_SEND_RESULT,
          () -> node.createSendResultCommand(outgoing));
    } else if (!behavior.isHang()) {
      context.scheduleTask(
          latencyMs, () -> response.completeExceptionally(createFailure(behavior, outgoing)));
    }
    return response;
  }

  private void deliverOrLoseReply(RecordedSend send) {
    Reply reply = send.outgoing.reply();
    if (!context.isFaultPhase() || !context.random.isWithinPercent(lossPercent)) {
      replyListeners.forEach(listener -> listener.accept(reply));
      return;
    }
    int part = send.outgoing.part();
    Command<?> report =
        new ReportUndeliveredCommand(
            new ConversationRef(reply.bot(), reply.conversation()),
            reply.id(),
            part,
            "undeliverable: " + reply.text());
    // The report can arrive before the send's own response.
    context.scheduleTask(
        context.random.nextInt(0, context.random.pickValue(300, 4000)),
        () -> {
          send.isLost = true;
          client.submitCommand(
              Request.Action.REPORT_UNDELIVERED, reply.id(), String.valueOf(part), report);
        });
  }

  private RuntimeException createFailure(Behavior behavior, Outgoing outgoing) {
    switch (behavior) {
      case REFUSE_CONNECTION:
        return SendException.notDelivered("no connection", null);
      case THROTTLE:
        return SendException.notDelivered("429", context.random.nextDuration(0, 5000));
      case REJECT:
        return SendException.rejected("400 for " + outgoing.text());
      default:
        return context.random.isOneIn(2)
            ? SendException.unsure("500", null)
            : new IllegalStateException("reset");
    }
  }

  /** Returns whether {@code outgoing} was delivered, or fails. Never returns a wrong value. */
  CompletionStage<Boolean> verifyDelivery(Outgoing outgoing) {
    if (context.isFaultPhase() && context.random.isWithinPercent(faultPercent)) {
      context.coverage.increment(CoverageCounters.Case.VERIFICATION_FAILED);
      return CompletableFuture.failedFuture(SendException.notDelivered("no connection", null));
    }
    boolean isDelivered =
        context
            .history
            .findAcceptedSends(outgoing.id())
            .anyMatch(send -> !send.isLost && send.outgoing.part() == outgoing.part());
    context.coverage.increment(
        isDelivered
            ? CoverageCounters.Case.VERIFIED_DELIVERED
            : CoverageCounters.Case.VERIFIED_NOT_DELIVERED);
    context.trace.addLine(
        cluster.getCurrentNode(),
        () -> "verifies delivery of " + outgoing.id() + ": " + isDelivered);
    return CompletableFuture.completedFuture(isDelivered);
  }
}
