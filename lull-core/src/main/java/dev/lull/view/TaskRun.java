package dev.lull.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Task;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/** A snapshot of one task in a workflow's run, or of one element of a {@code for_each} task. */
public interface TaskRun {
  /** The state of a task. */
  enum Status {
    /** It has not started. */
    PENDING,
    /** It waits for a model's or tool's limits. */
    QUEUED,
    /** It is in a call, a send or a backoff. */
    RUNNING,
    /** It waits for an event, or for the approval or resolution of a tool call. */
    WAITING,
    /** It has a draft, and no output until a person approves. */
    AWAITING_HUMAN_REVIEW,
    /** It has an output. */
    SUCCEEDED,
    /** Its condition was false, or a task that it needs was skipped. */
    SKIPPED,
    /** A reviewer rejected its draft or its tool call. */
    REJECTED,
    /** It failed. A redrive of its run starts it again. */
    DEAD,
    /** Its run ended first. */
    CANCELLED;

    /** Returns whether the task has ended. */
    public boolean isTerminal() {
      return compareTo(SUCCEEDED) >= 0;
    }
  }

  /** Returns what the task does. */
  Task.Kind kind();

  /** Returns the name of the step, tool, destination or event. */
  String target();

  /** Returns the tasks that must succeed first. Empty for an element. */
  List<String> needs();

  /** Returns the tasks that must succeed or be skipped first. Empty for an element. */
  List<String> after();

  /** Returns an element's value in the {@code for_each} list, or null for a task. */
  @Nullable
  JsonNode item();

  /** Returns the state of the task. */
  Status status();

  /** Returns the output, or null unless the task has succeeded. */
  @Nullable
  JsonNode output();

  /** Returns the answer that was submitted for review, or null if there was none. */
  @Nullable
  JsonNode draft();

  /** Returns a step's model name or {@link Run#FALLBACK}, otherwise null. */
  @Nullable
  String source();

  /** Returns why the task or its models failed, otherwise null. */
  @Nullable
  String reason();

  /** Returns the reviewer's name, or null if none was given. */
  @Nullable
  String reviewedBy();

  /** Returns the model calls, or the attempts of a finished tool call or send, oldest first. */
  List<Attempt> attempts();

  /** Returns the ids of the task's tool calls, in request order. */
  List<String> toolCallIds();

  /** Returns the task's share of the budget in milliseconds, or 0 if it has none. */
  long budgetMs();

  /** Returns the time of the last start, or null if the task has not started. */
  @Nullable
  Instant startedAt();

  /** Returns the end time, or null if the task has not ended. */
  @Nullable
  Instant endedAt();

  /** Returns the elements of a {@code for_each} task that has started, otherwise null. */
  @Nullable
  List<TaskRun> elements();
}
