package dev.lull.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Run;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Gives an event to the tasks of a workflow's run that wait for it. */
public final class PostEventCommand extends RunCommand<Run> {
  private final String name;
  private final JsonNode data;
  private final int sizeBytes;

  public PostEventCommand(PublicId id, String name, @Nullable JsonNode data) {
    super(id);
    this.name = name;
    this.sizeBytes = data == null ? 0 : JsonNodes.checkStorable("data", data);
    this.data = data == null ? NullNode.getInstance() : data.deepCopy();
  }

  @Override
  Supplier<Run> apply(SubjectStateMachine machine) {
    RunState run = getRun(machine);
    Preconditions.checkArgument(run.graph != null, "events apply only to the run of a workflow");
    machine.checkConfigured();
    WorkflowRun workflow = new WorkflowRun(machine, run);
    workflow.postEvent(name, data);
    return workflow::toView;
  }

  @Override
  public int getSizeChars() {
    return sizeBytes;
  }
}
