package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.lull.Durations;
import dev.lull.internal.execution.command.CompleteSendCommand;
import dev.lull.internal.execution.delivery.SendResult;
import dev.lull.internal.execution.delivery.SendTask;
import dev.lull.internal.runtime.extension.BlockingSenderAdapter;
import dev.lull.spi.Outgoing;
import dev.lull.view.Outcome;
import java.util.concurrent.CompletionStage;

/** Performs a send, or the verification of an earlier send. */
final class SendExecutor extends LeasedTask<SendResult> {
  private final SendTask send;

  SendExecutor(TaskDispatcher dispatcher, SendTask send) {
    super(
        dispatcher,
        send.getLease(),
        send.getLeasedAt(),
        send.getPermit(),
        send.getDestination().timeout().toMillis());
    this.send = send;
  }

  @Override
  boolean isBlocking() {
    return send.getDestination().sender() instanceof BlockingSenderAdapter;
  }

  @Override
  CompletionStage<SendResult> perform(CompletionStage<Void> cancelled) {
    Outgoing outgoing = send.getOutgoing().cancelled(cancelled).build();
    if (!send.isVerification()) {
      return send.getDestination().sender().send(outgoing).thenApply(sent -> SendResult.DELIVERED);
    }
    SendResult absent =
        SendResult.of(Outcome.NOT_DELIVERED, "verification found that it was not delivered");
    return requireNonNull(send.getDestination().deliveryVerifier())
        .isDelivered(outgoing)
        .thenApply(arrived -> arrived ? SendResult.DELIVERED : absent);
  }

  @Override
  SendResult toResult(Throwable failure) {
    return send.isVerification()
        ? SendResult.ofFailedVerification(failure)
        : SendResult.of(failure);
  }

  @Override
  void onResult(SendResult result) {
    if (finish()) {
      dispatcher.submit(new CompleteSendCommand(getLease(), result));
    }
  }

  @Override
  void onTimeout() {
    abort("no answer in " + Durations.format(send.getDestination().timeout()));
  }

  @Override
  void abortForShutdown() {
    abort("the node stopped before the response arrived");
  }

  private void abort(String reason) {
    cancel();
    dispatcher.submit(new CompleteSendCommand(getLease(), SendResult.of(Outcome.UNSURE, reason)));
  }
}
