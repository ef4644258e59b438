package dev.lull.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.tool.ToolHost;
import dev.lull.internal.execution.tool.ToolLedger;
import dev.lull.internal.run.workflow.StoredGraph;
import dev.lull.internal.run.workflow.StoredTasks;
import dev.lull.view.Run;
import java.util.Optional;
import java.util.OptionalLong;
import javax.annotation.Nullable;

/** A subject as the host of its runs' tool calls. */
final class SubjectTools implements ToolHost {
  private final SubjectStateMachine subject;
  private final ToolLedger ledger;

  SubjectTools(SubjectStateMachine subject, @Nullable ToolLedger stored) {
    this.subject = subject;
    this.ledger = stored != null ? stored : new ToolLedger();
  }

  @Override
  public ToolLedger getLedger() {
    return ledger;
  }

  @Override
  public boolean hasUnfinishedWork() {
    return subject.findLatestRun().filter(run -> run.getRetentionStart() == null).isPresent();
  }

  @Override
  public long getRunCreatedAt() {
    return subject.findLatestRun().map(run -> run.createdAt).orElse(0L);
  }

  @Override
  public boolean waitsForPerson() {
    return true;
  }

  @Override
  public boolean sendsNotifications() {
    return subject.findLatestRun().orElseThrow().notifies;
  }

  @Override
  public Optional<PublicId> findWorkflowRunId() {
    return subject.getState().progress == null
        ? Optional.empty()
        : subject.findLatestRun().map(run -> subject.openRun(run).getId());
  }

  @Override
  public OptionalLong findWriteScope() {
    StoredGraph graph = subject.findLatestRun().orElseThrow().graph;
    return graph == null ? OptionalLong.empty() : OptionalLong.of(graph.getFirstVersion());
  }

  @Override
  public boolean isLowPriority() {
    return subject.findLatestRun().orElseThrow().priority == Run.Priority.LOW;
  }

  @Override
  public void onTaskCallSucceeded(PublicId taskId, JsonNode result) {
    if (!isCurrentTask(taskId)) {
      StoredTasks.recordLateSuccess(subject.getContext(), taskId, result);
    }
  }

  @Override
  public boolean isCurrentTask(PublicId taskId) {
    return subject.getState().progress != null && subject.findWorkflowOfTask(taskId).isPresent();
  }

  /** A run's result reports the writes so far, so a higher version may repeat them. */
  void markWritesReported() {
    ledger.markReported(Long.MAX_VALUE, subject.getContext().getTimeMs());
  }
}
