package dev.lull.internal.execution.command;

import dev.lull.LullException;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.storage.RowQuery;
import dev.lull.view.DeadLetter;
import javax.annotation.Nullable;

/** Redrives or discards an open dead letter. */
public final class CloseDeadLetterCommand extends StateMachineCommand<DeadLetterRecord> {
  /** How the dead letter is closed. */
  public enum Action {
    REDRIVE,
    DISCARD,
    /** Like {@code REDRIVE}, but rejects the dead letter of a pinned turn. */
    BULK_REDRIVE,
    /** Like {@code DISCARD}, but rejects the dead letter of a pinned turn. */
    BULK_DISCARD
  }

  private final PublicId id;
  private final Action action;
  private final @Nullable String by;

  public CloseDeadLetterCommand(PublicId id, Action action, @Nullable String by) {
    super(id.getKey());
    this.id = id;
    this.action = action;
    this.by = by;
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    super.declareReads(prefetcher);
    prefetcher.request(DeadLetterRecord.TABLE, RowQuery.byId(getKey(), id.getNumber()));
  }

  @Override
  DeadLetterRecord apply(StateMachine machine, CommandContext context) {
    DeadLetterRecord deadLetter = context.getRecords().get(DeadLetterRecord.TABLE, id.getNumber());
    if (deadLetter == null) {
      throw LullException.notFound("dead letter " + id);
    }
    if (deadLetter.getKind() == DeadLetter.Kind.TOOL_CALL && deadLetter.isOpen()) {
      throw LullException.conflict(
          "its write may have run, so it can only be closed by resolving the tool call");
    }
    boolean isBulk = action == Action.BULK_REDRIVE || action == Action.BULK_DISCARD;
    if (isBulk && deadLetter.isPinned() && deadLetter.isOpen()) {
      throw LullException.conflict(
          "it is pinned, so its turn may have had side effects; close it individually");
    }
    if (action == Action.DISCARD || action == Action.BULK_DISCARD) {
      deadLetter.close(context, DeadLetter.Status.DISCARDED, by);
      machine.discard(deadLetter);
    } else {
      deadLetter.close(context, DeadLetter.Status.REDRIVEN, by);
      machine.redrive(deadLetter);
    }
    return deadLetter;
  }
}
