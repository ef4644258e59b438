package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;

/** A task without {@code for_each}, or one element, in one stored state of its run. */
final class TaskInstance {
  final Run run;
  final TaskSpec spec;
  final TaskRun view;
  private final int elementIndex;

  TaskInstance(Run run, TaskSpec spec, TaskRun view, int elementIndex) {
    this.run = run;
    this.spec = spec;
    this.view = view;
    this.elementIndex = elementIndex;
  }

  /** The name that a review request uses. */
  String getLabel() {
    return spec.listField == null ? spec.name : spec.name + "[" + elementIndex + "]";
  }

  JsonNode computeInput() {
    return spec.computeInput(run, elementIndex);
  }

  @Override
  public String toString() {
    return getLabel() + " of " + run.id();
  }
}
