package dev.lull.internal.run;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.auto.value.AutoValue;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Execution;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.run.workflow.StoredGraph;
import dev.lull.internal.run.workflow.TaskRecord;
import dev.lull.internal.run.workflow.TaskViews;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import dev.lull.internal.util.JsonNodes;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.annotation.Nullable;

/** A run, as stored. */
@StoredDocument
public final class RunState {
  /** The runs of all steps and workflows, numbered by version within their subject. */
  public static final Table<RunState> TABLE =
      Table.ofDocuments(
          "lull_runs",
          RunState.class,
          List.of(
              Column.ofText("flow", run -> run.getOwner().toString()),
              Column.ofText("status", run -> run.status.name()),
              Column.ofNumber("at", run -> run.updatedAt),
              Column.ofText(RowQuery.NAME_COLUMN, run -> run.subject),
              Column.ofNumber("kept_since", RunState::getRetentionStart),
              Column.ofNumber("is_fallback", run -> Run.FALLBACK.equals(run.source) ? 1L : null)));

  /** Selects the runs that a fallback rule answered, which have a partial index. */
  public static final String FALLBACK_CONDITION = "is_fallback = 1";

  /** The name of the step, or of the workflow if it has a {@link #graph}. */
  String step = "";

  @Nullable StoredGraph graph;
  Run.Priority priority = Run.Priority.NORMAL;
  boolean notifies = true;
  String subject = "";
  long version = 1;
  JsonNode input = NullNode.getInstance();
  boolean chat;
  @Nullable JsonNode schema;

  /**
   * The size of a prompt that is much larger than the input, for the limit on data in flight; else
   * 0.
   */
  long expandedPromptChars;

  Run.Status status = Run.Status.QUEUED;
  Execution execution = new Execution();
  @Nullable JsonNode draft;
  @Nullable JsonNode output;
  @Nullable JsonNode toolCalls;
  @Nullable String reasoning;
  @Nullable String source;
  @Nullable String reason;
  boolean retryable;
  @Nullable String reviewedBy;
  @Nullable String reviewerToken;
  List<Event> events = new ArrayList<>();
  long createdAt;
  long updatedAt;

  /** The number of the run's open dead letter, or 0. */
  long deadLetterNumber;

  @StoredDocument
  private static final class Event {
    private RunEvent.Type type = RunEvent.Type.REDRIVEN;
    private long at;
    private @Nullable Integer attempt;

    RunEvent toView() {
      return RunEvent.of(type, Instant.ofEpochMilli(at), attempt);
    }
  }

  @AutoValue
  @JsonIgnoreProperties("reasoning")
  abstract static class View implements Run {}

  /** The id of the run that {@code request} submits. */
  public static PublicId getId(RunRequest request) {
    return getId(
        getOwner(request.name(), request.isWorkflow()), request.subject(), request.version());
  }

  /** A step's name has no space, so it cannot equal the scope of a workflow's key. */
  private static PublicId getId(ResourceName owner, String subject, long version) {
    String scope = owner.getKind() == ResourceName.Kind.STEP ? owner.getName() : owner.toString();
    return new PublicId(
        PublicId.Kind.RUN, EntityKey.of(EntityKey.Kind.SUBJECT, scope, subject), version);
  }

  /** The resource name of a step or workflow. */
  public static ResourceName getOwner(String name, boolean isWorkflow) {
    return ResourceName.of(isWorkflow ? ResourceName.Kind.WORKFLOW : ResourceName.Kind.STEP, name);
  }

  ResourceName getOwner() {
    return getOwner(step, graph != null);
  }

  /** The input, unless the graph has it detached. Do not modify it. */
  public JsonNode getInlineInput() {
    return input;
  }

  /** The stored graph of a workflow's run, or null. */
  public @Nullable StoredGraph getGraph() {
    return graph;
  }

  /** Null, so the run never expires, while it is active, in review or has an open dead letter. */
  @Nullable
  Long getRetentionStart() {
    return status.isTerminal() && deadLetterNumber == 0 ? updatedAt : null;
  }

  /** Whether its execution has not ended. */
  boolean isExecuting() {
    return status.isActive()
        || status == Run.Status.WAITING
        || (graph != null && status == Run.Status.AWAITING_HUMAN_REVIEW);
  }

  /** The human-readable name of the run. */
  String getLabel() {
    return subject + ":" + step + ":v" + version;
  }

  /** Records a decision and its reviewer, who is {@code tokenName} if {@code by} is null. */
  void recordReview(
      RunEvent.Type decision, long now, @Nullable String by, @Nullable String tokenName) {
    addEvent(decision, now, null);
    reviewedBy = by != null ? by : tokenName;
    reviewerToken = tokenName;
  }

  /** The error for an approval or rejection of a run that is not awaiting review. */
  LullException newReviewConflict(String details) {
    String reviewer = reviewedBy == null ? "" : " (decided by " + reviewedBy + ")";
    return LullException.conflict(
        "run " + getLabel() + " is " + status + reviewer + ", " + details);
  }

  void addEvent(RunEvent.Type type, long now, @Nullable Integer attemptNumber) {
    Event event = new Event();
    event.type = type;
    event.at = now;
    event.attempt = attemptNumber;
    events.add(event);
  }

  public PublicId getId() {
    return getId(getOwner(), subject, version);
  }

  /**
   * Converts the record to its public view, without the tasks or the detached input of a workflow.
   */
  public Run toView() {
    return toView(getId(), input, null);
  }

  /**
   * Converts the record to its public view.
   *
   * @param tasks the rows of a workflow's tasks, or null to leave them out
   */
  public Run toView(PublicId id, JsonNode fullInput, @Nullable List<TaskRecord> tasks) {
    boolean showsToolCalls = status == Run.Status.SUCCEEDED || !status.isTerminal();
    return new AutoValue_RunState_View(
        id.toString(),
        getLabel(),
        graph == null ? step : null,
        graph == null ? null : step,
        subject,
        version,
        fullInput.deepCopy(),
        status,
        JsonNodes.copyNullable(draft),
        JsonNodes.copyNullable(output),
        showsToolCalls ? JsonNodes.copyNullable(toolCalls) : null,
        source,
        reason,
        retryable,
        reviewedBy,
        AttemptRecord.toViews(execution.getCall().getAttempts()),
        execution.listToolCallIds(id.getKey()),
        events.isEmpty()
            ? List.of()
            : events.stream().map(Event::toView).collect(Collectors.toUnmodifiableList()),
        Instant.ofEpochMilli(createdAt),
        Instant.ofEpochMilli(updatedAt),
        reviewerToken,
        toolCalls == null ? null : reasoning,
        priority,
        graph == null ? null : graph.getBudgetMs(),
        tasks == null
            ? null
            : TaskViews.toViews(
                id.getKey(), tasks, status.isTerminal() && status != Run.Status.DEAD));
  }
}
