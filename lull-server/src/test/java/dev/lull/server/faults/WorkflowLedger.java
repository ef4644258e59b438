package dev.lull.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.server.faults.InvariantChecker.Violation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * What the model and the receivers observed of each workflow's run. Thread-safe.
 *
 * <p>Every task's input, and the run's output, has the run's {@code subject}, the {@code revision}
 * of the definition, and the {@code outputs} of earlier tasks. {@link WriteLedger} checks the
 * write.
 */
final class WorkflowLedger {
  /** 1 + retries, for the step {@code task} in {@code lull.yaml}. */
  private static final int MAX_CALLS_PER_TASK = 2;

  private static final List<String> SEND_TASKS = List.of("announce", "confirm");

  /** The maps' keys are task labels, such as {@code price[2]}. */
  private static final class ObservedRun {
    final Set<Integer> revisions = new HashSet<>();
    final Map<String, JsonNode> outputs = new HashMap<>();
    final Map<String, Set<Integer>> attemptNumbers = new HashMap<>();
    final Map<String, String> webhookIds = new HashMap<>();
    boolean hasRunOnOtherRevision;
  }

  private final Map<String, ObservedRun> runsBySubject = new HashMap<>();
  private final List<Map.Entry<Violation, String>> violations = new ArrayList<>();

  /** Returns whether {@code json} is the input of a task or the output of a workflow. */
  static boolean isWorkflowPayload(JsonNode json) {
    return json.has("revision");
  }

  /** Records a model call from a node that is configured with {@code nodeRevision}. */
  synchronized void recordModelCall(JsonNode input, int attemptNumber, int nodeRevision) {
    ObservedRun run = recordPayload(input);
    String label = getTaskLabel(input);
    run.hasRunOnOtherRevision |= nodeRevision != input.required("revision").asInt();
    Set<Integer> attemptNumbers =
        run.attemptNumbers.computeIfAbsent(label, absent -> new HashSet<>());
    // A frozen node can still send an earlier attempt. A fallback's output has attempt 0.
    JsonNode output = run.outputs.get(label);
    int usedAttemptNumber = output == null ? 0 : output.required("attempt").asInt();
    if (!attemptNumbers.add(attemptNumber)
        || (usedAttemptNumber > 0 && attemptNumber > usedAttemptNumber)) {
      addViolation(Violation.TASK_REPEATED, input, label + ", attempt " + attemptNumber);
    }
    if (attemptNumbers.size() > MAX_CALLS_PER_TASK) {
      addViolation(Violation.TOO_MANY_CALLS, input, label);
    }
  }

  synchronized void recordSend(String webhookId, JsonNode input) {
    String label = getTaskLabel(input);
    if (!recordPayload(input)
        .webhookIds
        .computeIfAbsent(label, absent -> webhookId)
        .equals(webhookId)) {
      addViolation(Violation.SEND_REPEATED, input, label);
    }
  }

  synchronized void recordWrite(JsonNode arguments) {
    recordPayload(arguments);
  }

  /** Records a run's output. A send succeeds on delivery, so each must have arrived before it. */
  synchronized void recordResult(JsonNode output) {
    ObservedRun run = recordPayload(output);
    SEND_TASKS.stream()
        .filter(label -> !run.webhookIds.containsKey(label))
        .forEach(label -> addViolation(Violation.SEND_LOST, output, label));
  }

  synchronized void findViolations(BiConsumer<Violation, String> consumer) {
    violations.forEach(entry -> consumer.accept(entry.getKey(), entry.getValue()));
  }

  synchronized int getRunCount() {
    return runsBySubject.size();
  }

  /** Returns the number of runs with a model call from a node that has the other definition. */
  synchronized long getCrossRevisionRunCount() {
    return runsBySubject.values().stream().filter(run -> run.hasRunOnOtherRevision).count();
  }

  private ObservedRun recordPayload(JsonNode payload) {
    ObservedRun run =
        runsBySubject.computeIfAbsent(
            payload.required("subject").asText(), absent -> new ObservedRun());
    if (run.revisions.add(payload.required("revision").asInt()) && run.revisions.size() > 1) {
      addViolation(Violation.RUN_WITH_TWO_DEFINITIONS, payload, run.revisions.toString());
    }
    flattenOutputs(payload.required("outputs"))
        .forEach(
            (label, output) -> {
              if (!run.outputs.computeIfAbsent(label, absent -> output).equals(output)) {
                addViolation(Violation.TASK_WITH_TWO_OUTPUTS, payload, label);
              }
            });
    return run;
  }

  /** Returns the outputs by label, with one entry for each element of a {@code for_each} task. */
  private static Map<String, JsonNode> flattenOutputs(JsonNode outputsByName) {
    Map<String, JsonNode> outputs = new HashMap<>();
    outputsByName
        .fields()
        .forEachRemaining(
            field -> {
              JsonNode output = field.getValue();
              outputs.put(field.getKey(), output);
              for (int index = 0; output.isArray() && index < output.size(); index++) {
                outputs.put(formatElementLabel(field.getKey(), index), output.get(index));
              }
            });
    return outputs;
  }

  private static String getTaskLabel(JsonNode input) {
    String name = input.required("task").asText();
    return input.has("index") ? formatElementLabel(name, input.get("index").asInt()) : name;
  }

  private static String formatElementLabel(String taskName, int index) {
    return taskName + "[" + index + "]";
  }

  private void addViolation(Violation violation, JsonNode payload, String detail) {
    violations.add(Map.entry(violation, payload.required("subject").asText() + ": " + detail));
  }
}
