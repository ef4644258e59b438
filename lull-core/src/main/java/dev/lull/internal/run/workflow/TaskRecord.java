package dev.lull.internal.run.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Execution;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import dev.lull.view.TaskRun.Status;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/**
 * One task of a run, or one element of a {@code for_each} task. Each has its own row, so that a
 * transition costs the same in a graph of any size. Its JSON trees are never mutated.
 */
@StoredDocument
public final class TaskRecord {
  /** A run's tasks have consecutive numbers, and its elements follow them. */
  public static final Table<TaskRecord> TABLE =
      Table.ofDocuments("lull_tasks", TaskRecord.class, List.of());

  /** The position among its run's rows. */
  int index;

  /** Null for an element. */
  @Nullable TaskDefinition definition;

  /** The index of an element's task. */
  int parentIndex;

  JsonNode item = NullNode.getInstance();

  /** Null unless it is a {@code for_each} task that has started. */
  @Nullable FanOut fanOut;

  Status status = Status.PENDING;
  int remainingDependencies;
  boolean hasSkippedNeed;

  /** The time that was charged along the longest path before it. */
  long offsetMs;

  long budgetMs;

  /** When it must end, including the time that it is queued, or 0. */
  long deadline;

  long startedAt;
  long endedAt;

  /** The value of its input expression while that is needed, or the run's detached input. */
  @Nullable JsonNode input;

  @Nullable Execution execution;
  List<Long> toolCallNumbers = new ArrayList<>();

  /** The attempts of a finished tool call or send. */
  List<AttemptRecord> attempts = List.of();

  /** The delivery that a redrive moves back to the outbox. */
  @Nullable Delivery failedDelivery;

  /** The data of the event that it waits for, once that has arrived. */
  @Nullable JsonNode event;

  @Nullable JsonNode draft;
  @Nullable JsonNode output;
  @Nullable String source;
  @Nullable String reason;
  @Nullable String reviewedBy;

  /** The elements of a task. */
  @StoredDocument
  static final class FanOut {
    int firstIndex;
    int elementCount;
    int startedCount;
    int succeededCount;

    /** The largest offset at which an element has ended. */
    long endOffsetMs;
  }

  /** The run's input, for the row that has it. */
  public JsonNode getDetachedInput() {
    return requireNonNull(input);
  }

  boolean isElement() {
    return definition == null;
  }

  List<AttemptRecord> getAttempts() {
    return execution == null ? attempts : execution.getCall().getAttempts();
  }
}
