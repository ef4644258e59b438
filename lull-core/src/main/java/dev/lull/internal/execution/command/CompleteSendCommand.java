package dev.lull.internal.execution.command;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.delivery.SendResult;
import dev.lull.internal.storage.RowId;

/** Records the result of a send attempt. */
public final class CompleteSendCommand extends StateMachineCommand<Done> {
  private final long token;
  private final SendResult result;

  public CompleteSendCommand(RowId lease, SendResult result) {
    super(lease.getKey());
    this.token = lease.getRowNumber();
    this.result = result;
  }

  @Override
  Done apply(StateMachine machine, CommandContext context) {
    machine.onSendResult(token, result);
    return Done.DONE;
  }
}
