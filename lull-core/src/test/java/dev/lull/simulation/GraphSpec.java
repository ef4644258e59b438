package dev.lull.simulation;

import dev.lull.Destination;
import dev.lull.Step;
import dev.lull.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** A generated workflow definition. Each task depends only on earlier ones. */
final class GraphSpec {
  static final String WORKFLOW_NAME = "ticket";

  final List<TaskSpec> tasks = new ArrayList<>();
  final Destination destination;
  private final @Nullable Duration budget;

  GraphSpec(SeededRandom random, ToolCatalog tools, Destination destination) {
    this.destination = destination;
    this.budget = random.isOneIn(3) ? random.nextDuration(3000, 20_000) : null;
    for (int remainingCount = random.nextInt(2, 6); remainingCount > 0; remainingCount--) {
      tasks.add(new TaskSpec(random, tasks, tools));
    }
  }

  Workflow toWorkflow(Step<?, ?> step) {
    Workflow workflow = Workflow.named(WORKFLOW_NAME);
    for (TaskSpec task : tasks) {
      workflow = workflow.task(task.toTask(step, destination));
    }
    return budget == null ? workflow : workflow.budget(budget);
  }

  @Override
  public String toString() {
    return "graph " + tasks + ", budget " + budget;
  }
}
