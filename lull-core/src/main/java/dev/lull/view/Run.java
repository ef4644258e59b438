package dev.lull.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** A snapshot of one step's or workflow's work on one version of a subject. */
public interface Run {
  /** The {@link #source()} of an output that a fallback rule supplied. */
  String FALLBACK = "fallback";

  /** The state of a run. */
  enum Status {
    /** It waits for a model's concurrency limit, rate limit or circuit breaker. */
    QUEUED,
    /** It is in a call, or in the backoff before a retry. */
    RUNNING,
    /** It waits for an event, or for the approval or resolution of a tool call. */
    WAITING,
    /** It has a draft, and no output until a person approves. */
    AWAITING_HUMAN_REVIEW,
    /** It has an output. */
    SUCCEEDED,
    /** A reviewer rejected the draft. */
    REJECTED,
    /** The subject has a higher version. */
    SUPERSEDED,
    /** The models failed and no rule matched, or a task failed. It has a dead letter. */
    DEAD,
    /** An operator cancelled it. */
    CANCELLED;

    /** Returns whether the run is queued or running. */
    public boolean isActive() {
      return this == QUEUED || this == RUNNING;
    }

    /** Returns whether the run has ended. A {@code DEAD} run can still be redriven. */
    public boolean isTerminal() {
      return !isActive() && this != WAITING && this != AWAITING_HUMAN_REVIEW;
    }
  }

  /** How a run competes for models. */
  enum Priority {
    /** It shares each model fairly with other bots, steps and workflows. */
    @JsonProperty("normal")
    NORMAL,
    /** It gets only the capacity that other work leaves, and waits for any outage to end. */
    @JsonProperty("low")
    LOW
  }

  /** Returns the run id, which is derived from the step, subject and version. */
  String id();

  /** Returns the human-readable name, {@code subject:step:vN}. */
  String key();

  /** Returns the step name, or null for a workflow. */
  @Nullable
  String step();

  /** Returns the workflow name, or null for a step. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @Nullable
  String workflow();

  /** Returns the caller's id for what the run is about. */
  String subject();

  /** Returns the subject's version, from 1. */
  long version();

  /** Returns the submitted input. */
  JsonNode input();

  /** Returns the state of the run. */
  Status status();

  /** Returns the answer that was submitted for review, or null if there was none. */
  @Nullable
  JsonNode draft();

  /** Returns the result, or null unless the run has succeeded. */
  @Nullable
  JsonNode output();

  /** Returns the model's tool calls for a chat request, or null if there are none. */
  @JsonProperty // Without it, Jackson uses only the generated field and ignores @JsonInclude.
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @Nullable
  JsonNode toolCalls();

  /** Returns the model name or {@link #FALLBACK}, or null if there is no answer. */
  @Nullable
  String source();

  /** Returns why the models failed or why the run was rejected or superseded, otherwise null. */
  @Nullable
  String reason();

  /**
   * Returns whether the run is {@code DEAD} after a transient failure, so a redrive may succeed.
   */
  boolean retryable();

  /** Returns the reviewer's name, or null if none was given. */
  @Nullable
  String reviewedBy();

  /** Returns the model calls, oldest first. */
  List<Attempt> attempts();

  /** Returns the ids of the calls of the step's own tools, in request order. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  List<String> toolCallIds();

  /** Returns a step's late answers, and the reviews and redrives, oldest first. */
  List<RunEvent> events();

  /** Returns the time of acceptance. */
  Instant createdAt();

  /** Returns the time of the last status change. */
  Instant updatedAt();

  /** Returns the name of the token that approved or rejected the run, or null if none was used. */
  @Nullable
  String reviewerToken();

  /** Returns the reasoning that the provider requires back with {@link #toolCalls()}, or null. */
  @Nullable
  String reasoning();

  /** Returns how the run competes for models. */
  Priority priority();

  /** Returns the shared budget of a workflow in milliseconds, or null if there is none. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @Nullable
  Long budgetMs();

  /** Returns the tasks by name, in their declared order. Null for a step, and in a list of runs. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @Nullable
  Map<String, TaskRun> tasks();
}
