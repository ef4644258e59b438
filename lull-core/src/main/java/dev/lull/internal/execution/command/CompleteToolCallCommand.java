package dev.lull.internal.execution.command;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.tool.ToolResult;

/** Records the result, failure or timeout of a tool attempt. */
public final class CompleteToolCallCommand extends StateMachineCommand<Done> {
  private final PublicId callId;
  private final long leaseToken;
  private final ToolResult result;

  public CompleteToolCallCommand(PublicId callId, long leaseToken, ToolResult result) {
    super(callId.getKey());
    this.callId = callId;
    this.leaseToken = leaseToken;
    this.result = result;
  }

  @Override
  boolean mayStartCall() {
    return true;
  }

  @Override
  Done apply(StateMachine machine, CommandContext context) {
    machine.onToolResult(callId, leaseToken, result);
    return Done.DONE;
  }
}
