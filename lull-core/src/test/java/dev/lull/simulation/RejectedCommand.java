package dev.lull.simulation;

import dev.lull.LullException;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;

/**
 * Executes a command completely and then rejects it, so that all of its changes must be rolled
 * back.
 */
final class RejectedCommand<R> implements Command<R> {
  /** No other command of a seed gets this error. */
  static final LullException.Kind ERROR_KIND = LullException.Kind.OVERLOADED;

  private final Command<R> delegate;

  RejectedCommand(Command<R> delegate) {
    this.delegate = delegate;
  }

  @Override
  public EntityKey getKey() {
    return delegate.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    delegate.declareReads(prefetcher);
  }

  @Override
  public R execute(CommandContext context) {
    delegate.execute(context);
    throw new LullException(ERROR_KIND, MemoryStore.INJECTED_PREFIX + "rejected after execution");
  }
}
