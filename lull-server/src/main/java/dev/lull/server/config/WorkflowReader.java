package dev.lull.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Destination;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.util.Map;

/** Reads the entries of {@code workflows}. The engine validates each graph as a whole. */
final class WorkflowReader {
  private final Map<String, Step<JsonNode, JsonNode>> steps;
  private final Map<String, Tool> tools;
  private final Map<String, Destination> destinations;

  WorkflowReader(
      Map<String, Step<JsonNode, JsonNode>> steps,
      Map<String, Tool> tools,
      Map<String, Destination> destinations) {
    this.steps = steps;
    this.tools = tools;
    this.destinations = destinations;
  }

  Workflow readWorkflow(String name, YamlSection section) {
    section.getRequired("tasks");
    Workflow workflow =
        section.applyEntries(
            Workflow.named(name),
            "tasks",
            value -> value,
            (target, taskName, value) ->
                target.task(value.readSection(task -> readTask(taskName, task))));
    workflow = section.applyValue(workflow, "budget", YamlValue::asDuration, Workflow::budget);
    workflow = section.applyValue(workflow, "output", YamlValue::asExpression, Workflow::output);
    workflow =
        section.applyValue(
            workflow, "spend_limit", SpendLimitReader::readLimit, Workflow::spendLimit);
    return section.applyItems(
        workflow,
        "notify",
        item -> NotificationReader.readNotification(item, destinations),
        (target, notification) -> target.notify(notification));
  }

  private Task readTask(String name, YamlSection section) {
    Task task = createTask(name, section);
    task = section.applyItems(task, "needs", YamlValue::asNonBlankString, Task::needs);
    task = section.applyItems(task, "after", YamlValue::asNonBlankString, Task::after);
    task = section.applyValue(task, "if", YamlValue::asExpression, Task::when);
    task = section.applyValue(task, "input", YamlValue::asExpression, Task::input);
    task = section.applyValue(task, "text", YamlValue::asString, Task::text);
    task = section.applyValue(task, "for_each", YamlValue::asExpression, Task::forEach);
    task = section.applyValue(task, "max_parallel", YamlValue::asInt, Task::maxParallel);
    if (task.kind() != Task.Kind.WAIT_FOR) {
      section.rejectKeys("applies only to a wait_for task", "timeout");
    }
    // A misspelled "for_each" is the likelier cause of the error below.
    section.rejectUnknownKeys();
    if (task.forEach() == null) {
      section.rejectKeys("applies only with \"for_each\"", "max_parallel");
    }
    return task;
  }

  private Task createTask(String name, YamlSection section) {
    String kindKey = section.selectKey("step", "tool", "send", "wait_for");
    YamlValue target = section.getRequired(kindKey);
    switch (kindKey) {
      case "step":
        return Task.step(name, target.resolveReference("step", steps));
      case "tool":
        return Task.tool(name, target.resolveReference("tool", tools));
      case "send":
        return Task.send(name, target.resolveReference("destination", destinations));
      default:
        return createWait(name, target, section.getRequired("timeout"));
    }
  }

  /** Validates each value before the factory does, so that an error has its line. */
  private static Task createWait(String name, YamlValue event, YamlValue timeout) {
    return Task.waitFor(
        name,
        event.withErrorLocation(() -> Preconditions.checkName("event", event.asNonBlankString())),
        timeout.withErrorLocation(
            () -> Preconditions.checkPositive("timeout", timeout.asDuration())));
  }
}
