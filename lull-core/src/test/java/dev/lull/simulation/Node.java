package dev.lull.simulation;

import dev.lull.internal.client.DefaultLull;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.PostCommitActions;
import dev.lull.internal.execution.command.CompleteModelCallCommand;
import dev.lull.internal.execution.command.CompleteSendCommand;
import dev.lull.internal.execution.delivery.SendResult;
import dev.lull.internal.execution.delivery.SendTask;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.model.ModelCallTask;
import dev.lull.internal.runtime.Engine;
import dev.lull.internal.storage.Store;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.view.Health;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** One process: the production engine in a simulated environment. */
final class Node {
  /**
   * The maximum delay between the end of a freeze and a call or send that was committed before it.
   */
  private static final long RESUME_GRACE_MS = 10;

  final SimulatedEnvironment environment;
  final Engine engine;
  NodeConfig configuration;

  /** Whether the node is frozen, stopping or terminated. */
  boolean isUnavailable;

  long resumedAt;

  private long stepRestoredAt;
  private final String name;
  private final Map<String, ModelCallTask> calls = new HashMap<>();
  private final Map<String, SendTask> sends = new HashMap<>();

  Node(
      SimulationContext context,
      String name,
      NodeConfig configuration,
      Store store,
      Consumer<Node> beforeEachTask) {
    this.name = name;
    this.configuration = configuration;
    this.environment = new SimulatedEnvironment(context, () -> beforeEachTask.accept(this));
    this.engine =
        new Engine(
            name,
            configuration.engineConfig,
            DefaultLull.STATE_MACHINES,
            store,
            environment,
            context.random.splitGenerator(),
            this::recordTasks);
    engine.start();
  }

  void reloadConfiguration(NodeConfig nextConfiguration) {
    stepRestoredAt = configuration.step == null ? environment.getTimeMs() : stepRestoredAt;
    configuration = nextConfiguration;
    engine.reload(nextConfiguration.engineConfig);
  }

  /** Whether the configuration has lacked the step at any time since {@code time}. */
  boolean hasLackedStepSince(long time) {
    return configuration.step == null || time <= stepRestoredAt;
  }

  /** A node cannot detect a freeze between its lease check and the call or send that follows. */
  boolean hasJustResumed() {
    return environment.getTimeMs() - resumedAt <= RESUME_GRACE_MS;
  }

  boolean isIdle() {
    Health health = engine.getHealth();
    return health.isReady()
        && health.queuedCommands() == 0
        && health.quarantined().isEmpty()
        && health.models().stream().allMatch(model -> model.inFlight() == 0);
  }

  private void recordTasks(PostCommitActions actions) {
    actions
        .getModelCalls()
        .forEach(
            call ->
                calls.put(
                    call.getToken().getExecutionId() + "#" + call.getToken().getAttemptNumber(),
                    call));
    actions.getSends().forEach(send -> sends.put(getPartKey(send.getOutgoing().build()), send));
  }

  private static String getPartKey(Outgoing outgoing) {
    return outgoing.id() + "#" + outgoing.part();
  }

  /**
   * Returns a factory for the engine's result command of {@code request}. A future completes only
   * once, so duplicate results are injected as commands.
   */
  Function<Answer, Command<?>> createCallResultFactory(ModelRequest request) {
    ModelCallTask call = calls.get(RecordedCall.getExecutionId(request) + "#" + request.attempt());
    return answer ->
        new CompleteModelCallCommand(
            call.getToken(), ModelCallResult.of(answer, call.getValidator()));
  }

  /** The engine's result command for the successful send of {@code delivered}. */
  Command<?> createSendResultCommand(Outgoing delivered) {
    return new CompleteSendCommand(
        sends.get(getPartKey(delivered)).getLease(), SendResult.DELIVERED);
  }

  @Override
  public String toString() {
    return name;
  }
}
