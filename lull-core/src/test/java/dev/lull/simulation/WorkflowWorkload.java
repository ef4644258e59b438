package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.RunRequest;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.run.ApproveRunCommand;
import dev.lull.internal.run.CancelRunCommand;
import dev.lull.internal.run.DeleteSubjectCommand;
import dev.lull.internal.run.PostEventCommand;
import dev.lull.internal.run.RejectRunCommand;
import dev.lull.internal.run.RunState;
import dev.lull.internal.run.SubmitRunCommand;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import java.util.List;
import java.util.function.Consumer;

/**
 * Generates the requests that submit, review, cancel and erase workflow runs, and post their
 * events.
 */
final class WorkflowWorkload {
  static final String DISTINCT_ITEMS = "distinct_items";
  static final String EQUAL_ITEMS = "equal_items";
  static final List<String> EVENT_NAMES = List.of("paid", "rated");
  static final JsonNode EDITED_OUTPUT = Scenario.createOutput("high", "edited");

  private static final int POLL_INTERVAL_MS = 1000;

  private final SimulationContext context;
  private final SeededRandom random;
  private final SimulatedClient client;
  private final Runnable closeRandomDeadLetter;
  private int eventCount;

  WorkflowWorkload(
      SimulationContext context, SimulatedClient client, Runnable closeRandomDeadLetter) {
    this.context = context;
    this.random = context.random;
    this.client = client;
    this.closeRandomDeadLetter = closeRandomDeadLetter;
  }

  void scheduleRequests() {
    for (int subject = random.nextInt(1, 3); subject > 0; subject--) {
      scheduleVersions("ticket" + subject);
    }
    for (int round = 0; round < 8; round++) {
      context.scheduleAtRandomTime(closeRandomDeadLetter);
      scheduleForRandomRun(this::postEvent);
    }
    if (random.isOneIn(2)) {
      scheduleForRandomRun(
          id ->
              client.submitCommand(
                  Request.Action.CANCEL, id.toString(), "", new CancelRunCommand(id, null)));
    }
    if (random.isOneIn(4)) {
      scheduleForRandomRun(
          id ->
              client.submitCommand(
                  Request.Action.ERASE_RUN, id.toString(), "", new DeleteSubjectCommand(id)));
    }
    pollDrafts();
  }

  /**
   * Most versions follow the previous one closely and keep its input, so they repeat its writes.
   */
  private void scheduleVersions(String subject) {
    JsonNode input = generateInput();
    int delayMs = random.nextInt(0, 10_000);
    int versionCount = random.nextInt(1, 3);
    for (int version = 1; version <= versionCount; version++) {
      RunRequest request =
          generateRequest(subject, random.isOneIn(4) ? generateInput() : input).version(version);
      context.scheduleTask(delayMs, () -> submitRun(request));
      if (random.isOneIn(3)) {
        context.scheduleAtRandomTime(() -> submitRun(request));
      }
      delayMs += random.nextInt(0, 4000);
    }
  }

  private JsonNode generateInput() {
    ObjectNode input =
        Json.object()
            .put("text", context.inputs.generateText())
            .put("order", random.nextInt(1, 2))
            .put("amount", ToolCatalog.MAX_EXEMPT_AMOUNT + random.nextInt(0, 1))
            .put("flag", random.isOneIn(2));
    ArrayNode distinctItems = input.putArray(DISTINCT_ITEMS);
    ArrayNode equalItems = input.putArray(EQUAL_ITEMS);
    for (int item = random.nextInt(0, 3); item > 0; item--) {
      distinctItems.add(item);
      equalItems.add(1);
    }
    return input;
  }

  private RunRequest generateRequest(String subject, JsonNode input) {
    RunRequest request =
        RunRequest.ofWorkflow(GraphSpec.WORKFLOW_NAME, subject, input)
            .priority(random.isOneIn(4) ? Run.Priority.LOW : Run.Priority.NORMAL);
    return random.isOneIn(5) ? request.workflowBudget(random.nextDuration(1000, 20_000)) : request;
  }

  private void submitRun(RunRequest request) {
    client.submitRequest(
        Request.Action.SUBMIT,
        RunState.getId(request).toString(),
        "",
        configuration -> new SubmitRunCommand(configuration.engineConfig, request));
  }

  /** At a random time, applies {@code action} to an unfinished run, if there is one. */
  private void scheduleForRandomRun(Consumer<PublicId> action) {
    context.scheduleAtRandomTime(
        () -> {
          List<WorkflowLog> candidates =
              context.history.workflowRuns.stream()
                  .filter(log -> log.getEndTime() == ConversationLog.NEVER)
                  .collect(toList());
          if (!candidates.isEmpty()) {
            action.accept(PublicId.parse(random.pickElement(candidates).getId()));
          }
        });
  }

  /** Each event has unique data, so that a task's output identifies it. */
  private void postEvent(PublicId id) {
    String name = random.pickElement(EVENT_NAMES);
    JsonNode data = IntNode.valueOf(++eventCount);
    client.submitCommand(
        Request.Action.POST_EVENT,
        id.toString(),
        name + " " + data,
        new PostEventCommand(id, name, data));
  }

  /** Polls until the simulation ends, since only a person releases a draft. */
  private void pollDrafts() {
    context.history.workflowRuns.stream()
        .filter(WorkflowLog::needsReview)
        .flatMap(log -> log.listInstances().stream())
        .filter(
            task -> task.view.status() == TaskRun.Status.AWAITING_HUMAN_REVIEW && random.isOneIn(2))
        .forEach(this::reviewDraft);
    context.eventQueue.scheduleTask(POLL_INTERVAL_MS, this::pollDrafts);
  }

  private void reviewDraft(TaskInstance task) {
    PublicId id = PublicId.parse(task.run.id());
    String label = task.getLabel();
    if (random.isOneIn(8)) {
      client.submitCommand(
          Request.Action.REJECT,
          id.toString(),
          label,
          new RejectRunCommand(id, label, null, "reviewer", null));
    } else {
      JsonNode edit = random.isOneIn(3) ? EDITED_OUTPUT : null;
      client.submitCommand(
          Request.Action.APPROVE,
          id.toString(),
          label + " " + edit,
          new ApproveRunCommand(id, label, edit, "reviewer", null));
    }
  }
}
