package dev.lull.internal.run.workflow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;

/** What a workflow's tasks need from their run during one command. */
public interface WorkflowContext {
  CommandContext getCommandContext();

  /** The subject's state machine, with its outbox and tool calls. */
  StateMachine getSubjectMachine();

  /** The id of the run. */
  PublicId getId();

  String getWorkflowName();

  /** Do not modify it. */
  JsonNode getInput();

  boolean isLowPriority();

  StoredGraph getGraph();

  /** Saves the run, because its graph has changed. */
  void onGraphChanged();
}
