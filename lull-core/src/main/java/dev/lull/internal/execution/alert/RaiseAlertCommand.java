package dev.lull.internal.execution.alert;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.PendingAlert;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;

/** Adds an alert to its topic. */
public final class RaiseAlertCommand implements Command<Done> {
  private final PendingAlert alert;
  private final EntityKey key;

  public RaiseAlertCommand(PendingAlert alert) {
    this.alert = alert;
    this.key = EntityKey.of(EntityKey.Kind.ALERT, "", alert.getTopic());
  }

  @Override
  public EntityKey getKey() {
    return key;
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    // Topics are few, so loading their rows on demand is cheap.
  }

  @Override
  public Done execute(CommandContext context) {
    AlertStateMachine machine = new AlertStateMachine(context);
    machine.raise(alert);
    machine.advanceAndSave();
    return Done.DONE;
  }
}
