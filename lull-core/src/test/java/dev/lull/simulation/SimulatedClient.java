package dev.lull.simulation;

import dev.lull.LullException;
import dev.lull.internal.execution.Command;
import dev.lull.internal.util.Exceptions;
import dev.lull.view.Receipt;
import dev.lull.view.Submission;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Submits commands to random nodes, and retries after an UNAVAILABLE error or a timeout. */
final class SimulatedClient {
  private static final int MAX_ATTEMPTS = 3;
  private static final int REQUEST_TIMEOUT_MS = 1500;

  private final SimulationContext context;
  private final Cluster cluster;

  SimulatedClient(SimulationContext context, Cluster cluster) {
    this.context = context;
    this.cluster = cluster;
  }

  void submitCommand(Request.Action action, String target, String detail, Command<?> command) {
    submitRequest(action, target, detail, configuration -> command);
  }

  /**
   * @param createCommand receives the chosen node's configuration, and may reject the request
   */
  void submitRequest(
      Request.Action action,
      String target,
      String detail,
      Function<NodeConfig, Command<?>> createCommand) {
    sendWithRetries(
        () -> new Request(action, target, detail, cluster.pickNode(), context.getTimeMs()),
        createCommand,
        MAX_ATTEMPTS);
  }

  private void sendWithRetries(
      Supplier<Request> createRequest,
      Function<NodeConfig, Command<?>> createCommand,
      int remainingAttempts) {
    Request request = createRequest.get();
    Node node = request.node;
    context.history.requests.add(request);
    context.trace.addLine("client", () -> request + " at " + node);
    CompletableFuture.supplyAsync(
            () -> createCommand.apply(node.configuration), node.environment.getCallbackExecutor())
        .thenCompose(command -> node.engine.getCommands().submit(injectRejection(command)))
        .whenComplete(
            (result, failure) -> {
              if (result instanceof Duration && !((Duration) result).isZero()) {
                // A pin inside the debounce window changes nothing, and the client retries it.
                context.coverage.increment(CoverageCounters.Case.PIN_DEFERRED);
                recordResponse(
                    request, null, LullException.conflict("the debounce window is open"));
                context.scheduleTask(
                    ((Duration) result).toMillis(),
                    () -> sendWithRetries(createRequest, createCommand, remainingAttempts));
              } else {
                recordResponse(
                    request, result, failure == null ? null : Exceptions.unwrapCause(failure));
              }
            });
    context.scheduleTask(
        REQUEST_TIMEOUT_MS,
        () -> {
          if (request.isInDoubt() && remainingAttempts > 1) {
            sendWithRetries(createRequest, createCommand, remainingAttempts - 1);
          }
        });
  }

  private Command<?> injectRejection(Command<?> command) {
    return context.isFaultPhase() && context.random.isOneIn(25)
        ? new RejectedCommand<>(command)
        : command;
  }

  private void recordResponse(
      Request request, @Nullable Object result, @Nullable Throwable failure) {
    request.respondedAt = context.getTimeMs();
    request.result = result;
    request.errorKind = failure instanceof LullException ? ((LullException) failure).kind() : null;
    context.trace.addLine(
        "client",
        () -> request + (failure == null ? " is acknowledged" : " fails: " + failure.getMessage()));
    CoverageCounters coverage = context.coverage;
    coverage.incrementIf(failure == null, request.action);
    coverage.incrementIf(
        request.errorKind == RejectedCommand.ERROR_KIND, CoverageCounters.Case.COMMAND_ROLLED_BACK);
    coverage.incrementIf(
        request.action == Request.Action.APPROVE && request.node.configuration.step == null,
        CoverageCounters.Case.REVIEW_WITHOUT_STEP);
    coverage.incrementIf(
        request.errorKind == LullException.Kind.UNAVAILABLE,
        CoverageCounters.Case.REQUEST_UNAVAILABLE);
    coverage.incrementIf(
        request.hasFailedWith(Request.Action.PIN, LullException.Kind.CONFLICT),
        CoverageCounters.Case.PIN_REJECTED);
    coverage.incrementIf(
        request.hasFailedWith(Request.Action.APPROVE_TOOL_CALL, LullException.Kind.CONFLICT),
        ToolCase.APPROVAL_CONFLICT);
    coverage.incrementIf(
        request.hasFailedWith(Request.Action.APPROVE, LullException.Kind.INVALID),
        CoverageCounters.Case.INVALID_EDIT_REJECTED);
    coverage.incrementIf(
        result instanceof Receipt && ((Receipt) result).duplicate(),
        CoverageCounters.Case.REDELIVERY_DEDUPLICATED);
    coverage.incrementIf(
        result instanceof Submission && ((Submission) result).replayed(),
        CoverageCounters.Case.SUBMISSION_DEDUPLICATED);
  }
}
