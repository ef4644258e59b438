package dev.lull.simulation;

import dev.lull.internal.execution.Command;
import dev.lull.internal.runtime.Engine;
import dev.lull.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The nodes of a simulation. A node that crashes or stops is replaced, as by a process supervisor.
 */
final class Cluster {
  private static final int RESTORE_RETRY_MS = 500;

  private final SimulationContext context;
  private final List<Node> nodes = new ArrayList<>();
  private Scenario scenario;
  private Store store;
  private int startedNodeCount;
  private Node currentNode;

  Cluster(SimulationContext context) {
    this.context = context;
  }

  void start(Scenario scenario, Store store) {
    this.scenario = scenario;
    this.store = store;
    for (int index = 0; index < scenario.nodeCount; index++) {
      nodes.add(startNode(scenario.initialConfiguration));
    }
  }

  private Node startNode(NodeConfig configuration) {
    Node node =
        new Node(
            context,
            "node" + ++startedNodeCount,
            configuration,
            store,
            runningNode -> currentNode = runningNode);
    recordConfiguration(node);
    return node;
  }

  private void recordConfiguration(Node node) {
    NodeConfig configuration = node.configuration;
    context.trace.addLine(node, () -> "runs with " + configuration);
    context.history.configurations.add(configuration);
    if (configuration.step == null) {
      int durationMs = context.random.nextInt(1000, 8000);
      context.coverage.increment(CoverageCounters.Case.STEP_REMOVED);
      context.history.faultIntervals.add(
          new FaultInterval(Fault.REDEPLOY, node, context.getTimeMs(), durationMs));
      context.scheduleTask(durationMs, () -> restoreStep(node));
    }
  }

  /** Redeploys or reloads a node that lacks the step, once no other fault affects it. */
  private void restoreStep(Node node) {
    if (nodes.contains(node) && node.configuration.step == null) {
      context.history.faultIntervals.add(
          new FaultInterval(Fault.REDEPLOY, node, context.getTimeMs(), RESTORE_RETRY_MS));
      injectFault(node, context.random.pickValue(Fault.REDEPLOY, Fault.RELOAD));
      context.scheduleTask(RESTORE_RETRY_MS, () -> restoreStep(node));
    }
  }

  List<Node> getNodes() {
    return nodes;
  }

  /** Returns a random node, which may be down, as a load balancer can. */
  Node pickNode() {
    return context.random.pickElement(nodes);
  }

  /** The node whose task is running. */
  Node getCurrentNode() {
    return currentNode;
  }

  void injectFault(Node node, Fault fault) {
    if (node.isUnavailable) {
      return;
    }
    context.coverage.increment(fault);
    context.trace.addLine(node, fault::name);
    if (fault == Fault.RELOAD) {
      // It has no fault interval, because it must not delay, interrupt or refuse any work.
      node.reloadConfiguration(generateNextConfiguration(node));
      recordConfiguration(node);
      return;
    }
    node.isUnavailable = true;
    int durationMs = context.random.nextInt(10, 3 * (int) scenario.engineConfig.getLeaseMs());
    if (fault == Fault.STOP || fault == Fault.REDEPLOY) {

      stopNode(
          node,
          durationMs,
          fault == Fault.STOP ? node.configuration : generateNextConfiguration(node));
      return;
    }
    context.history.faultIntervals.add(
        new FaultInterval(fault, node, context.getTimeMs(), durationMs));
    if (fault == Fault.FREEZE) {
      node.environment.freeze();
      context.scheduleTask(durationMs, () -> resumeNode(node));
    } else {
      node.environment.close();
      context.scheduleTask(durationMs, () -> replaceNode(node, node.configuration));
    }
  }

  private NodeConfig generateNextConfiguration(Node node) {
    return scenario.generateConfiguration(
        context.isFaultPhase() && node.configuration.step != null);
  }

  private void resumeNode(Node node) {
    context.trace.addLine(node, () -> "resumes");
    node.isUnavailable = false;
    node.resumedAt = context.getTimeMs();
    node.environment.resume();
  }

  private void stopNode(Node node, int timeoutMs, NodeConfig nextConfiguration) {
    long maxDurationMs = timeoutMs + Engine.getStopGraceMs();
    context.history.faultIntervals.add(
        new FaultInterval(Fault.STOP, node, context.getTimeMs(), maxDurationMs));
    CompletableFuture<Void> stopped = node.engine.stop(timeoutMs);
    stopped.thenRun(
        () ->
            context.scheduleTask(
                context.random.nextInt(0, 500), () -> replaceNode(node, nextConfiguration)));
    context.scheduleTask(
        maxDurationMs,
        () ->
            Invariant.TERMINATION.assertHolds(
                stopped.isDone(), "%s did not stop within %d ms", node, maxDurationMs));
  }

  private void replaceNode(Node node, NodeConfig nextConfiguration) {
    node.environment.close();
    nodes.set(nodes.indexOf(node), startNode(nextConfiguration));
  }

  /** With a probability of 10%, submits a duplicate of a result to a random node after a delay. */
  void injectDuplicateResult(
      CoverageCounters.Case coveredCase, Supplier<Command<?>> createCommand) {
    if (context.isFaultPhase() && context.random.isOneIn(10)) {
      Command<?> duplicate = createCommand.get();
      context.scheduleTask(
          context.random.pickValue(10, 300, 3000),
          () -> {
            Node node = pickNode();
            context.coverage.increment(coveredCase);
            context.trace.addLine(node, coveredCase::name);
            node.environment
                .getCallbackExecutor()
                .execute(() -> node.engine.getCommands().submit(duplicate));
          });
    }
  }
}
