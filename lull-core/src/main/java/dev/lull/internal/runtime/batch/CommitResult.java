package dev.lull.internal.runtime.batch;

import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.PostCommitActions;
import dev.lull.internal.execution.usage.BatchUsage;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.TimerRecord;
import java.util.ArrayList;
import java.util.List;

/** The actions and timer changes of a committed batch. */
@AutoValue
public abstract class CommitResult {

  static CommitResult of(PostCommitActions actions, BatchUsage usage, TableChanges timers) {
    List<TimerRecord> saved = new ArrayList<>();
    timers.getInsertedRows().forEach(row -> saved.add(TimerRecord.TABLE.decode(row)));
    timers.getUpdatedRows().forEach(row -> saved.add(TimerRecord.TABLE.decode(row)));
    return new AutoValue_CommitResult(actions, usage, saved, timers.getDeletedIds());
  }

  public abstract PostCommitActions getActions();

  public abstract BatchUsage getUsage();

  /** The inserted and updated timers. */
  public abstract List<TimerRecord> getSavedTimers();

  public abstract List<RowId> getDeletedTimers();
}
