package dev.lull.internal.run.workflow;

import dev.lull.internal.storage.StoredDocument;
import java.util.List;
import javax.annotation.Nullable;

/**
 * The part of a workflow's run that outlives its execution: where its tasks are, and its output.
 */
@StoredDocument
public final class StoredGraph {
  long firstRowNumber;
  int taskCount;

  /** The number of tasks and elements. */
  int rowCount;

  /**
   * The size of an input that is in the row after the tasks, or 0 if the run's row has it. Every
   * command reads the run's row, so a large input there would be decoded for each task.
   */
  int detachedInputBytes;

  /** The shared budget, or 0 if each task has its own. */
  long budgetMs;

  String output = "";
  List<Integer> outputReads = List.of();

  /**
   * The first version of an unbroken series of superseded or cancelled runs, whose writes are not
   * repeated.
   */
  long firstVersion;

  public long getFirstRowNumber() {
    return firstRowNumber;
  }

  public int getRowCount() {
    return rowCount;
  }

  public int getDetachedInputBytes() {
    return detachedInputBytes;
  }

  /** The number of the row that has a detached input. */
  public long getInputRowNumber() {
    return firstRowNumber + taskCount;
  }

  public long getFirstVersion() {
    return firstVersion;
  }

  /** The shared budget, or null. */
  public @Nullable Long getBudgetMs() {
    return budgetMs == 0 ? null : budgetMs;
  }

  /** Whether the row with this number is one of its tasks or elements. */
  public boolean containsRow(long rowNumber) {
    return firstRowNumber <= rowNumber && rowNumber < firstRowNumber + rowCount;
  }
}
