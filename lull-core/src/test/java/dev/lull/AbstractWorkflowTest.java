package dev.lull;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.testing.HeldTool;
import dev.lull.view.TaskRun;
import java.util.List;

/** Base class for tests of the runs of one workflow. */
abstract class AbstractWorkflowTest extends AbstractStepTest {

  final HeldTool charge = HeldTool.named("charge");
  final Step<JsonNode, JsonNode> otherStep = Step.named("other").model(backup.model());

  static Workflow createWorkflow(Task... tasks) {
    Workflow workflow = Workflow.named("ticket");
    for (Task task : tasks) {
      workflow = workflow.task(task);
    }
    return workflow;
  }

  /** Starts Lull with {@code workflow}, and submits a run. */
  String startWorkflow(Workflow workflow, String inputJson) {
    startLull(Lull.builder().workflow(workflow));
    return submitWorkflow(1, inputJson);
  }

  String submitWorkflow(long version, String inputJson) {
    return submitRun(RunRequest.ofWorkflow("ticket", "s", Json.parse(inputJson)).version(version));
  }

  List<TaskRun.Status> getTaskStatuses(String runId) {
    return getRun(runId).tasks().values().stream().map(TaskRun::status).collect(toList());
  }

  void redriveOnlyDeadLetter() {
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
  }
}
