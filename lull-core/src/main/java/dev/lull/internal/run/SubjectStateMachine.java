package dev.lull.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.LullException;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.run.workflow.StoredTasks;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.spi.Outgoing;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * One step's or workflow's runs on one subject, opened for one command. {@link RunStateMachine}
 * advances a run.
 */
public final class SubjectStateMachine extends StateMachine {
  private final SubjectState state;
  private final SubjectTools tools;

  public SubjectStateMachine(CommandContext context) {
    super(context);
    SubjectState stored = context.getRecords().get(SubjectState.TABLE, RowId.SINGLETON_ROW);
    this.state = stored != null ? stored : new SubjectState();
    this.tools = new SubjectTools(this, state.tools);
    findLatestRun().ifPresent(run -> setSubject(run.getOwner(), run.subject));
  }

  /** Requests the rows that every command reads. */
  public static void declareReads(Prefetcher prefetcher, EntityKey key) {
    if (!prefetcher.request(SubjectState.TABLE, RowQuery.byId(key, RowId.SINGLETON_ROW))) {
      return;
    }
    SubjectState state = prefetcher.getRecords().get(SubjectState.TABLE, RowId.SINGLETON_ROW);
    if (state != null && state.tools != null) {
      state.tools.declareReads(prefetcher, key, true);
    }
    long latestVersion = state == null ? 1 : state.latestVersion;
    if (prefetcher.request(RunState.TABLE, RowQuery.byId(key, latestVersion))) {
      if (state == null && prefetcher.getRecords().get(RunState.TABLE, latestVersion) == null) {
        prefetcher.markEmpty(TimerRecord.TABLE); // Timers belong to the latest run or to the state.
      }
      prefetcher.request(TimerRecord.TABLE, RowQuery.firstPage(key));
    }
  }

  CommandContext getContext() {
    return context;
  }

  SubjectState getState() {
    return state;
  }

  SubjectTools getTools() {
    return tools;
  }

  @Override
  public ToolJournal getToolJournal() {
    return new ToolJournal(context, this, tools);
  }

  void setSubject(ResourceName owner, String subject) {
    state.step = owner.getName();
    state.isWorkflow = owner.getKind() == ResourceName.Kind.WORKFLOW;
    state.subject = subject;
  }

  /** Rejects the command if this node does not have the step or workflow. */
  void checkConfigured() {
    if (findConfig() == null) {
      throw LullException.conflict(
          RunState.getOwner(state.step, state.isWorkflow) + " is no longer configured");
    }
  }

  OwnerConfig getConfig() {
    checkConfigured();
    return requireNonNull(findConfig());
  }

  Optional<RunState> findRun(long version) {
    return Optional.ofNullable(context.getRecords().get(RunState.TABLE, version));
  }

  Optional<RunState> findLatestRun() {
    return findRun(state.latestVersion);
  }

  /** Ends a run. Without its configuration, {@link #advanceAndSave} would leave its timers. */
  void abortRun(RunStateMachine run, Run.Status status, String reason) {
    run.abort(status, reason);
    if (findConfig() == null && state.outbox.isEmpty() && !getToolJournal().hasActiveWrite()) {
      TimerSet.deleteAll(context);
    }
  }

  /** The latest run, if {@code id} has the number of one of its tasks. */
  Optional<WorkflowRun> findWorkflowOfTask(PublicId id) {
    return findLatestRun()
        .filter(run -> run.graph != null && run.graph.containsRow(id.getNumber()))
        .map(run -> new WorkflowRun(this, run));
  }

  RunStateMachine openRun(RunState run) {
    return run.graph == null ? new StepRun(this, run) : new WorkflowRun(this, run);
  }

  private Optional<RunStateMachine> findActiveRun() {
    return findLatestRun().filter(RunState::isExecuting).map(this::openRun);
  }

  @Override
  public @Nullable OwnerConfig findConfig() {
    return context.getConfig().findOwner(RunState.getOwner(state.step, state.isWorkflow));
  }

  @Override
  public Outbox getOutbox() {
    return state.outbox;
  }

  @Override
  protected List<ExecutionDriver> listExecutions() {
    return findActiveRun().map(RunStateMachine::listExecutions).orElse(List.of());
  }

  @Override
  public void onCallResult(AttemptToken token, ModelCallResult result) {
    PublicId id = token.getExecutionId();
    boolean isOfTask = token.getFlow().getKind() == ResourceName.Kind.WORKFLOW;
    WorkflowRun workflow = isOfTask ? findWorkflowOfTask(id).orElse(null) : null;
    RunState run = isOfTask ? null : findRun(id.getNumber()).orElse(null);
    if (workflow != null) {
      workflow.onCallResult(token, result);
    } else if (run != null) {
      new StepRun(this, run).onCallResult(token, result);
    } else if (result.isResponse()) {
      token.reportIgnoredAnswer(context, result);
    }
  }

  @Override
  protected void advance() {
    findToolPolicy()
        .ifPresent(
            policy -> {
              findActiveRun().ifPresent(RunStateMachine::collectToolResults);
              policy.advance();
            });

    findActiveRun()
        .filter(run -> !run.isWaitingForEarlierWrite())
        .ifPresent(RunStateMachine::advance);
    removeStaleMessages();
  }

  /** Cancels the unsent messages of tasks whose run has ended. */
  private void removeStaleMessages() {
    for (boolean hasRemoved = state.isWorkflow; hasRemoved; ) {
      List<Delivery> stale = state.outbox.getHeads();
      stale.removeIf(
          head ->
              !head.getType().equals(Outgoing.WORKFLOW_MESSAGE)
                  || !head.isCancellable()
                  || tools.isCurrentTask(head.getId()));
      stale.forEach(head -> state.outbox.remove(context, head.getId()));
      hasRemoved = !stale.isEmpty();
    }
  }

  @Override
  protected void onDeliveryEnded(Delivery delivery, long deadLetterNumber) {
    if (!delivery.getType().equals(Outgoing.WORKFLOW_MESSAGE)) {
      return;
    }
    if (tools.isCurrentTask(delivery.getId())) {
      findWorkflowOfTask(delivery.getId()).orElseThrow().onDeliveryEnded(delivery);
    } else if (delivery.isDelivered()) {
      StoredTasks.recordLateSuccess(context, delivery.getId(), NullNode.getInstance());
    }
  }

  @Override
  protected void declareTimers(TimerSet timers) {
    findActiveRun()
        .ifPresent(
            run -> {
              if (!run.isWaitingForEarlierWrite()) {
                run.declareTimers(timers);
              } else if (run.getDeadline() != 0) {
                timers.scheduleAt(run.getDeadline());
              }
            });
  }

  @Override
  public void redrive(DeadLetterRecord deadLetter) {
    setSubject(deadLetter.getOwner(), deadLetter.getEntityName());
    super.redrive(deadLetter);
    if (deadLetter.getKind() == DeadLetter.Kind.RUN) {
      openRun(findLatestRun().orElseThrow()).resetForRedrive();
    }
  }

  @Override
  public void discard(DeadLetterRecord deadLetter) {
    if (deadLetter.getKind() == DeadLetter.Kind.RUN) {
      RunState run = findLatestRun().orElseThrow();
      run.deadLetterNumber = 0;
      run.updatedAt = context.getTimeMs(); // Retention starts now, as for the dead letter.
      openRun(run).save();
    }
  }

  @Override
  public String getEntityName() {
    return state.subject;
  }

  @Override
  protected void save() {
    state.tools = tools.getLedger().isEmpty() ? null : tools.getLedger();
    if (state.needsRow()) {
      context.getRecords().put(SubjectState.TABLE, RowId.SINGLETON_ROW, state);
    } else {
      context.getRecords().delete(SubjectState.TABLE, RowId.SINGLETON_ROW);
    }
  }
}
