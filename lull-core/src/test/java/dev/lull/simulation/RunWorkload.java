package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.command.CloseDeadLetterCommand;
import dev.lull.internal.run.ApproveRunCommand;
import dev.lull.internal.run.CancelRunCommand;
import dev.lull.internal.run.RejectRunCommand;
import dev.lull.internal.run.RunState;
import dev.lull.internal.run.SubmitRunCommand;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Generates the requests that submit, review and cancel runs, and that redrive and discard dead
 * letters.
 */
final class RunWorkload {
  /** The input field that marks a run with its own schema, which the fallback output violates. */
  static final String ONLY_HIGH = "only_high";

  private static final JsonNode ONLY_HIGH_SCHEMA =
      Json.parse("{\"properties\": {\"label\": {\"enum\": [\"high\"]}}}");

  private static final int BACKLOG_SIZE = 40;

  private final SimulationContext context;
  private final SimulatedClient client;
  private final String stepName;

  RunWorkload(SimulationContext context, SimulatedClient client, String stepName) {
    this.context = context;
    this.client = client;
    this.stepName = stepName;
  }

  void scheduleRequests() {
    for (int subject = context.random.nextInt(0, 4); subject > 0; subject--) {
      for (int version = context.random.pickValue(1, 1, 2, 3); version > 0; version--) {
        RunRequest request = generateRequest("ticket" + subject, version);
        for (int submissionCount = context.random.pickValue(1, 1, 2);
            submissionCount > 0;
            submissionCount--) {
          context.scheduleAtRandomTime(() -> submitRun(request));
        }
      }
    }
    // A backlog of tool loops would make a seed slow.
    if (!context.hasTools
        && context.random.isOneIn(context.inputs.canGenerate(InputKind.SERVER_ERROR) ? 2 : 4)) {
      context.scheduleAtRandomTime(this::submitBacklog);
    }
    context.scheduleAtRandomTime(this::cancelRandomRun);
    for (int round = 0; round < 5; round++) {
      context.scheduleAtRandomTime(this::reviewRandomRun);
      context.scheduleAtRandomTime(this::closeRandomDeadLetter);
    }
  }

  private RunRequest generateRequest(String subject, int version) {
    SeededRandom random = context.random;
    boolean requiresHighLabel = random.isOneIn(5);
    ObjectNode input =
        Json.object().put("text", context.inputs.generateText()).put(ONLY_HIGH, requiresHighLabel);
    if (random.isOneIn(2)) {
      input.put(NodeConfig.OPTIONAL_FIELD, "en");
    }
    RunRequest request = RunRequest.of(stepName, subject, input).version(version);
    request = requiresHighLabel ? request.schema(ONLY_HIGH_SCHEMA) : request;
    return random.isOneIn(3) ? request.workflowBudget(random.nextDuration(500, 8000)) : request;
  }

  /** Submits enough runs to fill a model's queue or to open its circuit breaker. */
  private void submitBacklog() {
    InputKind kind =
        context.inputs.canGenerate(InputKind.SERVER_ERROR)
            ? InputKind.SERVER_ERROR
            : InputKind.MATCHES_RULE;
    // With an interval, the later runs arrive at an open circuit breaker.
    int intervalMs = context.random.pickValue(0, 20, 40);
    for (int index = 0; index < BACKLOG_SIZE; index++) {
      RunRequest request =
          RunRequest.of(stepName, "backlog" + index, Json.object().put("text", kind.text));
      context.scheduleTask((long) index * intervalMs, () -> submitRun(request));
    }
    RunRequest harmless =
        RunRequest.of(stepName, "after-backlog", Json.object().put("text", InputKind.PLAIN.text));
    context.scheduleTask(context.random.nextInt(0, 3000), () -> submitRun(harmless));
  }

  private void submitRun(RunRequest request) {
    String runId = RunState.getId(request).toString();
    context.history.runRequests.put(runId, request);
    client.submitRequest(
        Request.Action.SUBMIT,
        runId,
        "",
        configuration -> {
          if (configuration.step == null) {
            throw LullException.notFound("step named " + stepName);
          }
          return new SubmitRunCommand(configuration.engineConfig, request);
        });
  }

  /** Sometimes applies {@code action} twice, to simulate concurrent operators. */
  private <T> void applyToRandomElement(Stream<T> candidates, Consumer<T> action) {
    List<T> choices = candidates.collect(toList());
    if (!choices.isEmpty()) {
      T chosen = context.random.pickElement(choices);
      for (int operatorCount = context.random.pickValue(1, 1, 2);
          operatorCount > 0;
          operatorCount--) {
        action.accept(chosen);
      }
    }
  }

  private void reviewRandomRun() {
    Stream<Run> runs = context.history.runs.stream().map(RunLog::getLastState);
    applyToRandomElement(
        runs.filter(run -> run.status() == Run.Status.AWAITING_HUMAN_REVIEW), this::reviewRun);
  }

  private void cancelRandomRun() {
    Stream<Run> runs = context.history.runs.stream().map(RunLog::getLastState);
    applyToRandomElement(
        runs.filter(run -> !run.status().isTerminal()),
        run ->
            client.submitCommand(
                Request.Action.CANCEL,
                run.id(),
                "",
                new CancelRunCommand(PublicId.parse(run.id()), null)));
  }

  private void reviewRun(Run run) {
    PublicId id = PublicId.parse(run.id());
    if (context.random.isOneIn(4)) {
      client.submitCommand(
          Request.Action.REJECT,
          run.id(),
          "",
          new RejectRunCommand(id, null, null, "reviewer", null));
    } else {
      JsonNode edit =
          context.random.isOneIn(2)
              ? null
              : Scenario.createOutput(context.random.pickValue("low", "high", "so-so"), "edited");
      client.submitCommand(
          Request.Action.APPROVE,
          run.id(),
          edit == null ? "" : edit.toString(),
          new ApproveRunCommand(id, null, edit, "reviewer", null));
    }
  }

  void closeRandomDeadLetter() {
    Stream<DeadLetter> deadLetters = context.history.deadLetters.values().stream();
    applyToRandomElement(
        deadLetters.filter(deadLetter -> deadLetter.status() == DeadLetter.Status.OPEN),
        this::closeDeadLetter);
  }

  private void closeDeadLetter(DeadLetter deadLetter) {
    PublicId id = PublicId.parse(deadLetter.id());
    if (context.random.isOneIn(4)) {
      client.submitCommand(
          Request.Action.DISCARD,
          deadLetter.ref(),
          deadLetter.id(),
          new CloseDeadLetterCommand(id, CloseDeadLetterCommand.Action.DISCARD, null));
    } else {
      boolean isBulk = context.random.isOneIn(3);
      client.submitCommand(
          isBulk ? Request.Action.BULK_REDRIVE : Request.Action.REDRIVE,
          deadLetter.ref(),
          deadLetter.id(),
          new CloseDeadLetterCommand(
              id,
              isBulk
                  ? CloseDeadLetterCommand.Action.BULK_REDRIVE
                  : CloseDeadLetterCommand.Action.REDRIVE,
              null));
    }
  }
}
