package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The receiver of all tools. It records each request in the history's ledger. */
final class FakeToolServer implements ToolHandler {
  private final SimulationContext context;
  private final Cluster cluster;
  private final List<FakeReceiver.Behavior> faultyBehaviors;
  private final int faultPercent;

  FakeToolServer(SimulationContext context, Cluster cluster) {
    this.context = context;
    this.cluster = cluster;
    this.faultyBehaviors = context.random.pickSubset(EnumSet.allOf(FakeReceiver.Behavior.class));
    this.faultPercent = context.random.pickValue(0, 20, 60);
  }

  @Override
  public CompletionStage<JsonNode> call(ToolRequest request) {
    Node node = cluster.getCurrentNode();
    boolean isFaulty = context.isFaultPhase() && context.random.isWithinPercent(faultPercent);
    FakeReceiver.Behavior behavior =
        isFaulty ? context.random.pickElement(faultyBehaviors) : FakeReceiver.Behavior.ACCEPT;
    LedgerEntry entry =
        new LedgerEntry(
            context.history.ledger.size(),
            request,
            behavior,
            context.getTimeMs(),
            node.hasJustResumed());
    context.history.ledger.add(entry);
    context.trace.addLine(node, () -> "requests " + entry + ": " + behavior + " " + entry.result);

    CompletableFuture<JsonNode> response = new CompletableFuture<>();
    int latencyMs =
        context.random.nextInt(2, behavior == FakeReceiver.Behavior.ACCEPT_SLOWLY ? 6000 : 900);
    if (behavior.isSuccess()) {
      context.scheduleTask(
          latencyMs,
          () -> {
            entry.succeededAt = context.getTimeMs();
            response.complete(TextNode.valueOf(entry.result));
          });
    } else if (!behavior.isHang()) {
      context.scheduleTask(latencyMs, () -> response.completeExceptionally(createFailure(entry)));
    }
    return response;
  }

  /** The message quotes the arguments, as real tools' errors can. */
  private RuntimeException createFailure(LedgerEntry entry) {
    String message = entry.behavior + " for " + entry.request.arguments();
    switch (entry.behavior) {
      case REFUSE_CONNECTION:
        return ToolException.notDelivered(message, null);
      case THROTTLE:
        return ToolException.notDelivered(message, context.random.nextDuration(0, 3000));
      case REJECT:
        return new ToolException(message);
      default:
        return context.random.isOneIn(2)
            ? ToolException.unsure(message, null)
            : new IllegalStateException(MemoryStore.INJECTED_PREFIX + message);
    }
  }
}
