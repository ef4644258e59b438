package dev.lull.internal.run.workflow;

import dev.lull.internal.storage.StoredDocument;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * The open tasks of a workflow's run, by index. It is stored apart from the run, whose input would
 * otherwise be rewritten for each task.
 */
@StoredDocument
public final class WorkflowProgress {
  /** Tasks whose dependencies have ended, in the order that they will start. */
  List<Integer> ready = new ArrayList<>();

  /** Steps and tool calls that have started. Every command advances them. */
  List<Integer> executing = new ArrayList<>();

  List<Integer> inReview = new ArrayList<>();
  List<Integer> dead = new ArrayList<>();

  /** The time at which each task that waits for an event times out. */
  Map<Integer, Long> eventTimeouts = new LinkedHashMap<>();

  int sendCount;
  int unfinishedTaskCount;

  /** The task whose tool call a reviewer has rejected, or null. */
  @Nullable Integer rejected;

  /** Whether a draft has entered review since the last notification. */
  boolean hasNewDraft;

  boolean usedFallback;

  /** Whether the dead steps failed transiently. */
  boolean isRetryable;

  /** The offset at which the shared budget ends, or 0. */
  long budgetEndMs;

  /** The largest offset at which a task has ended. */
  long maxOffsetMs;

  /** When the run must end, including the time that it is queued, or 0. */
  long deadline;

  public long getDeadline() {
    return deadline;
  }
}
