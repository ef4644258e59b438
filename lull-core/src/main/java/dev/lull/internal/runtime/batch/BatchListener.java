package dev.lull.internal.runtime.batch;

import dev.lull.internal.execution.command.QuarantineCommand;
import dev.lull.internal.storage.NewerFormatException;

/** Receives the results of batches that concern the whole node. Called on the event loop. */
public interface BatchListener {
  /** A batch was committed. */
  void onCommit(CommitResult batch);

  /** A command failed because of its key's rows, which {@code command} quarantines. */
  void onKeyFailure(QuarantineCommand command);

  /** The database is unavailable. Unlike the other methods, this is called on any thread. */
  void onOutage(String reason);

  /** No batch will be committed again. */
  void onNewerFormat(NewerFormatException cause);
}
