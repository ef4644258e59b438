package dev.lull.internal.run.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.config.WorkflowConfig;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.util.JsonNodes;
import java.util.Iterator;
import java.util.List;
import javax.annotation.Nullable;

/** Reads and writes the tasks of one run during one command, and evaluates their expressions. */
final class TaskTable {
  final WorkflowContext run;
  final CommandContext context;
  final StoredGraph graph;

  TaskTable(WorkflowContext run) {
    this.run = run;
    this.context = run.getCommandContext();
    this.graph = run.getGraph();
  }

  TaskRecord get(int index) {
    return requireNonNull(context.getRecords().get(TaskRecord.TABLE, graph.firstRowNumber + index));
  }

  TaskRecord getByNumber(long rowNumber) {
    return get((int) (rowNumber - graph.firstRowNumber));
  }

  List<TaskRecord> list(int firstIndex, int count) {
    return context
        .getRecords()
        .listRange(TaskRecord.TABLE, graph.firstRowNumber + firstIndex, count);
  }

  void save(TaskRecord task) {
    context.getRecords().put(TaskRecord.TABLE, graph.firstRowNumber + task.index, task);
  }

  PublicId getId(PublicId.Kind kind, TaskRecord task) {
    return new PublicId(kind, context.getKey(), graph.firstRowNumber + task.index);
  }

  TaskDefinition getDefinition(TaskRecord task) {
    return requireNonNull((task.isElement() ? get(task.parentIndex) : task).definition);
  }

  /** Such as {@code draft}, or {@code draft[2]} for an element. */
  String getLabel(TaskRecord task) {
    String name = getDefinition(task).name;
    return task.isElement()
        ? name + "[" + (task.index - requireNonNull(get(task.parentIndex).fanOut).firstIndex) + "]"
        : name;
  }

  /** Rejects the command if a reload has removed the workflow. */
  WorkflowConfig getConfig() {
    WorkflowConfig config = context.getConfig().findWorkflow(run.getWorkflowName());
    if (config == null) {
      throw LullException.conflict(
          "workflow " + run.getWorkflowName() + " is no longer configured");
    }
    return config;
  }

  private ObjectNode buildScope(List<Integer> reads, boolean readsInput) {
    ObjectNode scope = Json.object().put("subject", run.getSubjectMachine().getEntityName());
    scope.set("input", readsInput ? run.getInput() : null);
    ObjectNode outputs = scope.putObject("tasks");
    for (int index : reads) {
      TaskRecord task = get(index);
      outputs.set(getDefinition(task).name, task.output);
    }
    return scope;
  }

  ObjectNode buildScope(TaskRecord task) {
    ObjectNode scope = buildScope(getDefinition(task).reads, getDefinition(task).readsInput);
    return task.isElement() ? scope.set("item", task.item) : scope;
  }

  /**
   * @throws LullException naming {@code setting} if the expression fails, or its value is too large
   */
  JsonNode evaluate(String setting, String expression, JsonNode scope) {
    try {
      JsonNode value = getConfig().getExpression(expression).evaluate(scope);
      JsonNodes.checkStorable("its value", value);
      return value;
    } catch (LullException e) {
      throw LullException.invalid(setting + ": " + e.getMessage());
    }
  }

  JsonNode evaluateOutput() {
    list(0, graph.outputReads.size() > 1 ? graph.taskCount : 0); // Loads them in bulk.
    return evaluate("output", graph.output, buildScope(graph.outputReads, true));
  }

  /** The task's input, or null if it is the {@link #getDefaultInput default}. */
  @Nullable
  JsonNode evaluateInput(TaskRecord task) {
    String expression = getDefinition(task).input;
    return expression == null || task.input != null
        ? task.input
        : evaluate("input", expression, buildScope(task));
  }

  /**
   * Evaluates the inputs of new elements while the values that they share are loaded, up to a total
   * size. The others, and any that fails, are evaluated when they start.
   */
  void prepareInputs(List<TaskRecord> elements) {
    long totalChars = 0;
    try {
      for (Iterator<TaskRecord> next = elements.iterator();
          next.hasNext() && totalChars < Limits.BODY_BYTES; ) {
        TaskRecord element = next.next();
        element.input = evaluateInput(element);
        totalChars += element.input == null ? 0 : JsonNodes.estimateSizeChars(element.input);
      }
    } catch (LullException reportedAtStart) {
      // The element fails when it starts, after those before it have run.
    }
  }

  JsonNode getDefaultInput(TaskRecord task) {
    return task.isElement() ? task.item : run.getInput();
  }
}
