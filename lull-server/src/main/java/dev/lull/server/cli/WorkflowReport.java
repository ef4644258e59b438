package dev.lull.server.cli;

import static dev.lull.Durations.format;
import static dev.lull.server.cli.ConfigReport.formatCount;
import static dev.lull.server.cli.ConfigReport.formatLine;

import dev.lull.Destination;
import dev.lull.Limits;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.server.config.FlowRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Formats the budget, worst case, writes and sends of a workflow, for {@code lull check}. */
final class WorkflowReport {
  private WorkflowReport() {}

  static String formatReport(Workflow workflow) {
    StringBuilder report =
        new StringBuilder(String.format("workflow %s%n", workflow.name()))
            .append(formatLine("Budget", describeBudget(workflow)))
            .append(formatLine("Worst case", describeWorstCase(workflow)));
    workflow.tasks().forEach(task -> appendTask(report, task));
    return report.toString();
  }

  private static String describeBudget(Workflow workflow) {
    Duration budget = workflow.budget();
    String tasks = formatCount(workflow.tasks().size(), "task");
    return budget == null
        ? "none is shared; " + tasks + ", each with its own"
        : format(budget) + ", shared by " + tasks;
  }

  private static String describeWorstCase(Workflow workflow) {
    long toolCallCount = 0;
    long sendCount = 0;
    for (Task task : workflow.tasks()) {
      long executionCount = task.forEach() == null ? 1 : Limits.FOR_EACH_ELEMENTS;
      toolCallCount += executionCount * getMaxToolCalls(task);
      sendCount += task.kind() == Task.Kind.SEND ? executionCount : 0;
    }
    List<String> counts = new ArrayList<>(List.of(formatCount(workflow.maxCalls(), "model call")));
    if (toolCallCount > 0) {
      counts.add(formatCount(toolCallCount, "tool call"));
    }
    if (sendCount > 0) {
      counts.add(formatCount(sendCount, "send"));
    }
    boolean hasFanOut = workflow.tasks().stream().anyMatch(task -> task.forEach() != null);
    return String.format(
        "%s and %s a run%s",
        String.join(", ", counts),
        format(workflow.maxDuration()),
        hasFanOut ? ", with " + Limits.FOR_EACH_ELEMENTS + " elements in each for_each" : "");
  }

  private static long getMaxToolCalls(Task task) {
    Step<?, ?> step = task.getStep();
    if (step != null) {
      return ToolReport.getMaxToolCalls(step);
    }
    return task.kind() == Task.Kind.TOOL ? 1 : 0;
  }

  private static void appendTask(StringBuilder report, Task task) {
    String prefix =
        "task " + task.name() + (task.forEach() == null ? ", " : ", for each element, ");
    for (Tool tool : FlowRegistry.listWrites(task)) {
      report.append(formatLine("Write", prefix + ToolReport.describeWrite(tool)));
    }
    Destination destination = task.destination();
    if (destination != null) {
      String policy = ConfigReport.describeResendPolicy(destination);
      report.append(formatLine("Send", prefix + "to " + destination.name() + ": " + policy));
    }
    if (task.kind() == Task.Kind.WAIT_FOR) {
      String wait = "up to " + format(task.timeout()) + " for " + task.target();
      report.append(formatLine("Wait", prefix + wait + ", outside the budget"));
    }
  }
}
