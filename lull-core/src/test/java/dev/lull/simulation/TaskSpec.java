package dev.lull.simulation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Destination;
import dev.lull.Json;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One generated task. It builds the JMESPath expressions for the engine, and computes their
 * expected values without JMESPath.
 */
final class TaskSpec {
  final String name;
  final Task.Kind kind;
  final List<String> needs = new ArrayList<>();
  final List<String> after = new ArrayList<>();

  /** The field of the run's input that has the elements, or null if the task runs once. */
  final @Nullable String listField;

  final int maxParallel;

  /** The tool of a {@code TOOL} task. */
  final Tool tool;

  /** The event name of a {@code WAIT_FOR} task. */
  final String event;

  /** The timeout of a {@code WAIT_FOR} task. */
  final Duration timeout;

  private final Condition condition;

  private enum Condition {
    NONE,
    INPUT_FLAG,
    FIRST_DEPENDENCY_HAS_OUTPUT
  }

  TaskSpec(SeededRandom random, List<TaskSpec> earlierTasks, ToolCatalog tools) {
    this.name = "task" + earlierTasks.size();
    this.kind =
        random.pickValue(
            Task.Kind.STEP,
            Task.Kind.STEP,
            Task.Kind.TOOL,
            Task.Kind.TOOL,
            Task.Kind.SEND,
            Task.Kind.WAIT_FOR);
    for (TaskSpec earlier : earlierTasks) {
      if (random.isOneIn(2)) {
        random.pickValue(needs, after).add(earlier.name);
      }
    }
    // The item identifies the element of a model call or a send, so only tools get equal items.
    String candidateField =
        kind == Task.Kind.TOOL ? WorkflowWorkload.EQUAL_ITEMS : WorkflowWorkload.DISTINCT_ITEMS;
    this.listField = kind != Task.Kind.WAIT_FOR && random.isOneIn(4) ? candidateField : null;
    this.maxParallel = random.nextInt(1, 3);
    this.tool = tools.getTool(random.pickValue(ToolCatalog.READ_TOOL, "charge", "reserve"));
    this.event = random.pickElement(WorkflowWorkload.EVENT_NAMES);
    this.timeout = random.nextDuration(100, 6000);
    Condition candidate =
        listDependencies().isEmpty()
            ? Condition.INPUT_FLAG
            : random.pickValue(Condition.INPUT_FLAG, Condition.FIRST_DEPENDENCY_HAS_OUTPUT);
    this.condition = random.isOneIn(3) ? candidate : Condition.NONE;
  }

  List<String> listDependencies() {
    return Stream.concat(needs.stream(), after.stream()).collect(toList());
  }

  Task toTask(Step<?, ?> step, Destination destination) {
    Task task = createTask(step, destination);
    for (String dependency : needs) {
      task = task.needs(dependency);
    }
    for (String dependency : after) {
      task = task.after(dependency);
    }
    if (condition != Condition.NONE) {
      task =
          task.when(
              condition == Condition.INPUT_FLAG
                  ? "input.flag"
                  : "tasks." + listDependencies().get(0) + " != `null`");
    }
    task = listField == null ? task : task.forEach("input." + listField).maxParallel(maxParallel);
    return kind == Task.Kind.WAIT_FOR ? task : task.input(buildInputExpression());
  }

  private Task createTask(Step<?, ?> step, Destination destination) {
    switch (kind) {
      case STEP:
        return Task.step(name, step);
      case TOOL:
        return Task.tool(name, tool);
      case SEND:
        return Task.send(name, destination);
      default:
        return Task.waitFor(name, event, timeout);
    }
  }

  private String buildInputExpression() {
    return "{task: '"
        + name
        + "', text: input.text, order: input.order, amount: input.amount"
        + (listField == null ? "" : ", item: item")
        + listDependencies().stream()
            .map(dependency -> ", " + dependency + ": tasks." + dependency)
            .collect(joining())
        + "}";
  }

  /** The expected input of the task, or of its element {@code elementIndex}. */
  JsonNode computeInput(Run run, int elementIndex) {
    ObjectNode input = Json.object().put("task", name);
    Stream.of("text", "order", "amount").forEach(field -> input.set(field, run.input().get(field)));
    if (listField != null) {
      input.set("item", run.input().get(listField).get(elementIndex));
    }
    listDependencies()
        .forEach(dependency -> input.set(dependency, getOutput(run.tasks().get(dependency))));
    return input;
  }

  /** Whether the task must be skipped, once its dependencies have finished. */
  boolean shouldSkip(Run run) {
    return needs.stream().anyMatch(need -> run.tasks().get(need).status() == TaskRun.Status.SKIPPED)
        || (condition == Condition.INPUT_FLAG && !run.input().get("flag").asBoolean())
        || (condition == Condition.FIRST_DEPENDENCY_HAS_OUTPUT
            && getOutput(run.tasks().get(listDependencies().get(0))).isNull());
  }

  /** The task's output, or a JSON null if it has none. */
  static JsonNode getOutput(TaskRun task) {
    return Objects.requireNonNullElse(task.output(), NullNode.getInstance());
  }

  @Override
  public String toString() {
    return String.format(
        "%s %s needs %s after %s if %s for_each %s",
        name, kind == Task.Kind.TOOL ? tool.name() : kind, needs, after, condition, listField);
  }
}
