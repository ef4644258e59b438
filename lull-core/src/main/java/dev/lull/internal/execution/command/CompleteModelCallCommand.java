package dev.lull.internal.execution.command;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;

/** Records the answer, failure or timeout of a model attempt. */
public final class CompleteModelCallCommand extends StateMachineCommand<Done> {
  private final AttemptToken token;
  private final ModelCallResult result;

  public CompleteModelCallCommand(AttemptToken token, ModelCallResult result) {
    super(token.getExecutionId().getKey());
    this.token = token;
    this.result = result;
  }

  @Override
  Done apply(StateMachine machine, CommandContext context) {
    context
        .getUsage()
        .recordResult(
            token.getEstimate(), token.getModel(), result.getOutcome(), result.getUsage());
    machine.onCallResult(token, result);
    return Done.DONE;
  }
}
