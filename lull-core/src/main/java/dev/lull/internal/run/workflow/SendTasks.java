package dev.lull.internal.run.workflow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.Destination;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Outgoing;
import dev.lull.view.TaskRun.Status;

/** The tasks that deliver a message. A delivery has the number of its task, so its id is stable. */
final class SendTasks {
  private SendTasks() {}

  /**
   * @throws LullException if the destination is not configured, or the message cannot be built
   */
  static void start(TaskScheduler scheduler, TaskRecord task) {
    TaskTable tasks = scheduler.tasks;
    ResourceName name =
        ResourceName.of(ResourceName.Kind.DESTINATION, tasks.getDefinition(task).target);
    Destination destination = tasks.getConfig().getDestinations().get(name);
    if (destination == null) {
      throw LullException.invalid(name + " is no longer configured");
    }
    Delivery delivery = task.failedDelivery;
    if (delivery == null) {
      delivery = createDelivery(tasks, task, name);
    } else {
      task.failedDelivery = null;
      delivery.resetForRedrive(tasks.context, destination);
    }
    tasks.run.getSubjectMachine().getOutbox().add(tasks.context, delivery);
    scheduler.progress.sendCount++;
    scheduler.transitionTo(task, Status.RUNNING);
  }

  private static Delivery createDelivery(
      TaskTable tasks, TaskRecord task, ResourceName destination) {
    String template = tasks.getDefinition(task).text;
    JsonNode data = tasks.evaluateInput(task);
    String text;
    if (template != null) {
      text = JsonTemplate.compile(template).render(tasks.buildScope(task));
      data = data != null ? data : Json.object().put("text", text);
    } else {
      data = data != null ? data : tasks.getDefaultInput(task);
      JsonNode shown = data.path("text").isTextual() ? data.get("text") : data;
      text = shown.isTextual() ? shown.textValue() : shown.toString();
    }
    Preconditions.checkArgument(!text.isBlank() && !data.isNull(), "the message is empty");
    Preconditions.checkMaxSize(
        "the message",
        text.length(),
        template == null ? Limits.BODY_BYTES : Limits.MESSAGE_CHARS,
        "characters");
    return Delivery.of(
        tasks.context,
        tasks.getConfig(),
        destination,
        tasks.getId(PublicId.Kind.EVENT, task),
        Outgoing.WORKFLOW_MESSAGE,
        data,
        text);
  }

  static void onDeliveryEnded(TaskScheduler scheduler, Delivery delivery) {
    TaskRecord task = scheduler.tasks.getByNumber(delivery.getId().getNumber());
    scheduler.progress.sendCount--;
    task.attempts = delivery.getAttempts();
    if (delivery.isDelivered()) {
      scheduler.succeed(task, NullNode.getInstance(), 0);
    } else {
      task.failedDelivery = delivery;
      scheduler.fail(task, String.valueOf(delivery.getError()), 0);
    }
  }
}
