package dev.lull.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Notification;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Observation;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * The life cycle of a run. A status change and its notifications are committed together. The
 * subclasses do the work of a step or a workflow.
 */
abstract class RunStateMachine {
  private static final Map<Run.Status, Notification.Topic> TOPICS =
      Map.of(
          Run.Status.AWAITING_HUMAN_REVIEW, Notification.Topic.RUN_AWAITING_REVIEW,
          Run.Status.SUCCEEDED, Notification.Topic.RUN_SUCCEEDED,
          Run.Status.REJECTED, Notification.Topic.RUN_REJECTED,
          Run.Status.SUPERSEDED, Notification.Topic.RUN_SUPERSEDED,
          Run.Status.DEAD, Notification.Topic.RUN_DEAD,
          Run.Status.CANCELLED, Notification.Topic.RUN_CANCELLED);

  final SubjectStateMachine subject;
  final CommandContext context;
  final RunState run;

  RunStateMachine(SubjectStateMachine subject, RunState run) {
    this.subject = subject;
    this.context = subject.getContext();
    this.run = run;
  }

  /** Performs the due transitions of a run that is executing. */
  abstract void advance();

  /** Called before queued tool calls start, since a failed one may have to stop them. */
  void collectToolResults() {}

  /** The time by which the run must end, or 0. */
  abstract long getDeadline();

  abstract List<ExecutionDriver> listExecutions();

  abstract void declareTimers(TimerSet timers);

  /** Cancels the calls in flight, except writes. */
  abstract void cancelExecution(String reason);

  /** Resets the budget and the attempt limits of the work that has failed. */
  abstract void resetExecution();

  /**
   * Releases a draft, or accepts the repeat of an approval.
   *
   * @param task the task of a workflow, or null for the only draft
   */
  abstract void approve(
      @Nullable String task,
      @Nullable JsonNode edited,
      @Nullable String by,
      @Nullable String tokenName);

  /** Returns whether {@code task}, as in {@link #approve}, had a draft in review. */
  abstract boolean rejectDraft(@Nullable String task, String reason, @Nullable String by);

  abstract Run toView();

  /** The input of the run. Do not modify it. */
  public JsonNode getInput() {
    return run.input;
  }

  public final PublicId getId() {
    return new PublicId(PublicId.Kind.RUN, context.getKey(), run.version);
  }

  public final boolean isLowPriority() {
    return run.priority == Run.Priority.LOW;
  }

  /** An earlier version's write finishes first, so that this run sees its result. */
  final boolean isWaitingForEarlierWrite() {
    return subject.getToolJournal().hasActiveWriteOfOtherRun(getId())
        && (getDeadline() == 0 || context.getTimeMs() < getDeadline());
  }

  /** Ends the run because of a higher version, unless it has a result already. */
  final void supersede(long byVersion) {
    if (!run.status.isTerminal() || run.status == Run.Status.DEAD) {
      abort(Run.Status.SUPERSEDED, "version " + byVersion + " supersedes it");
    }
  }

  /** Ends the run without output, and without a dead letter. */
  final void abort(Run.Status status, String reason) {
    run.reason = reason;
    run.retryable = false;
    cancelExecution(reason);
    if (run.deadLetterNumber != 0) {
      DeadLetterRecord.supersede(context, run.deadLetterNumber);
      run.deadLetterNumber = 0;
    }
    transitionAndNotify(status);
  }

  final void fail(String reason, boolean retryable, List<AttemptRecord> attempts) {
    run.deadLetterNumber =
        subject.openDeadLetter(DeadLetterRecord.ofRun(getId(), reason, attempts, getInput()));
    run.reason = reason;
    run.retryable = retryable;
    transitionAndNotify(Run.Status.DEAD);
  }

  final void resetForRedrive() {
    resetExecution();
    run.deadLetterNumber = 0;
    run.reason = null;
    run.retryable = false;
    run.addEvent(RunEvent.Type.REDRIVEN, context.getTimeMs(), null);
    transitionTo(Run.Status.QUEUED);
  }

  /** Moves to a status that callers wait for, and returns the view that they get. */
  final Run transitionAndWakeCallers(Run.Status status) {
    transitionTo(status);
    Run view = toView();
    context.getActions().getRunStatusChanges().put(getId().getRowId(), view);
    return view;
  }

  /** Like {@link #transitionAndWakeCallers}, for a status that has a notification. */
  final void transitionAndNotify(Run.Status status) {
    Run view = transitionAndWakeCallers(status);
    if (status == Run.Status.SUCCEEDED || status == Run.Status.REJECTED) {
      subject.getTools().markWritesReported();
    }
    // A run of a removed step can still be ended. It has no destinations to notify.
    OwnerConfig owner = subject.findConfig();
    if (owner != null && run.notifies) {
      subject.enqueueNotifications(
          owner, requireNonNull(TOPICS.get(status)), view.key(), () -> toNotificationData(view));
    }
    context.emitObservation(
        Observation.builder(Observation.Kind.RUN, run.step, view.id())
            .outcome(status)
            .duration(Duration.ofMillis(Math.max(0, context.getTimeMs() - run.createdAt))));
  }

  /**
   * Each draft of a {@code for_each} task is notified, so listing the elements would be quadratic.
   */
  private static JsonNode toNotificationData(Run view) {
    JsonNode data = JsonCodec.toTree(view);
    if (view.status() == Run.Status.AWAITING_HUMAN_REVIEW) {
      data.path("tasks").forEach(task -> ((ObjectNode) task).putNull("elements"));
    }
    return data;
  }

  final void transitionTo(Run.Status status) {
    if (run.status != status) {
      run.status = status;
      run.updatedAt = context.getTimeMs();
    }
    save();
  }

  final void save() {
    context.getRecords().put(RunState.TABLE, run.version, run);
  }
}
