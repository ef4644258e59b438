package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.Json;
import dev.lull.Message;
import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.tool.ToolCallRecord;
import dev.lull.internal.run.RunState;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.view.Attempt;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Converts each commit's rows to public view types, and adds them to the {@link History}. */
final class CommitRecorder {
  private final SimulationContext context;
  private final History history;
  private final Cluster cluster;
  private final Runnable onWriteStarted;
  private final Map<EntityKey, ConversationLog> conversations = new HashMap<>();
  private final Map<String, RunLog> runs = new HashMap<>();
  private final Map<String, ToolCallLog> toolCalls = new HashMap<>();
  private final Map<String, AttemptLog> attempts = new HashMap<>();

  CommitRecorder(SimulationContext context, Cluster cluster, Runnable onWriteStarted) {
    this.onWriteStarted = onWriteStarted;
    this.cluster = cluster;
    this.context = context;
    this.history = context.history;
  }

  /** Events come first, because the rows that follow an erasure belong to a new conversation. */
  void recordCommit(
      Map<Table<?>, TableSnapshot> previousRows, Map<Table<?>, TableChanges> changes) {
    changes.keySet().stream()
        .sorted(Comparator.comparing(table -> table != EventRecord.TABLE))
        .forEach(table -> recordChanges(table, previousRows.get(table), changes.get(table)));
  }

  private void recordChanges(Table<?> table, TableSnapshot previousRows, TableChanges changes) {
    changes.getDeletedIds().forEach(id -> recordDeletedRow(table, previousRows.getRow(id)));
    if (table == EventRecord.TABLE) {
      changes.getClearedKeys().forEach(this::recordErasure);
      changes
          .getInsertedRows()
          .forEach(
              row -> recordEvent(row.getId().getKey(), EventRecord.TABLE.decode(row).toView(null)));
    } else {
      if (table == ToolCallRecord.TABLE) {
        changes.getClearedKeys().forEach(this::recordErasedToolCalls);
      }
      changes.getUpdatedRows().forEach(row -> recordWrittenRow(table, row));
      changes.getInsertedRows().forEach(row -> recordWrittenRow(table, row));
    }
  }

  private void recordWrittenRow(Table<?> table, Row row) {
    if (table == ConversationState.TABLE) {
      ConversationState state = ConversationState.TABLE.decode(row);
      ConversationLog log = getOrCreateLog(row.getId().getKey());
      log.version = state.toSummary().version();
      Optional.ofNullable(state.getOpenTurn()).ifPresent(turn -> recordTurn(log, turn.toView()));
    } else if (table == ToolCallRecord.TABLE) {
      recordToolCall(row.getId().getKey(), ToolCallRecord.TABLE.decode(row).toView(null));
    } else if (table == RunState.TABLE && !context.hasWorkflow) {
      recordRun(RunState.TABLE.decode(row).toView());
    } else if (table == DeadLetterRecord.TABLE) {
      recordDeadLetter(DeadLetterRecord.TABLE.decode(row).toView(range -> Json.object()));
    } else if (table == QuarantineRecord.TABLE) {
      history.quarantinedKeys.add(row.getId().getKey().toString());
      countAndTrace(CoverageCounters.Case.KEY_QUARANTINED, () -> row.getId().getKey().toString());
    }
  }

  private void recordDeletedRow(Table<?> table, Row row) {
    if (table == EventRecord.TABLE) {
      ConversationEvent event = EventRecord.TABLE.decode(row).toView(null);
      recordRemoval(
          "the " + event.type() + " of " + Trace.formatTime(event.at().toEpochMilli()),
          true,
          event.at());
    } else if (table == RunState.TABLE) {
      Run run = RunState.TABLE.decode(row).toView();
      recordRemoval(run.id(), run.status().isTerminal(), run.updatedAt());
    } else if (table == ToolCallRecord.TABLE) {
      ToolCall call = ToolCallRecord.TABLE.decode(row).toView(null);
      toolCalls.remove(call.id()).removedAt = context.getTimeMs();
      context.coverage.increment(ToolCase.CALL_REMOVED_BY_RETENTION);
      recordRemoval(call.id(), call.status().isSettled(), call.updatedAt());
    } else if (table == DeadLetterRecord.TABLE) {
      DeadLetter deadLetter = DeadLetterRecord.TABLE.decode(row).toView(range -> Json.object());
      recordRemoval(
          deadLetter.id(), deadLetter.status() != DeadLetter.Status.OPEN, deadLetter.at());
    }
  }

  private void recordRemoval(String subject, boolean isFinished, Instant retentionStart) {
    history.removals.add(
        new History.Removal(
            subject, isFinished, context.getTimeMs() - retentionStart.toEpochMilli()));
    countAndTrace(CoverageCounters.Case.REMOVED_BY_RETENTION, () -> subject);
  }

  private ConversationLog getOrCreateLog(EntityKey key) {
    if (!conversations.containsKey(key)) {
      conversations.put(key, new ConversationLog(key.toString()));
      history.conversations.add(conversations.get(key));
    }
    return conversations.get(key);
  }

  private void recordErasure(EntityKey key) {
    getOrCreateLog(key).erasedAt = context.getTimeMs();
    conversations.remove(key);
    context.trace.addLine("store", () -> "erases " + key);
  }

  private void recordEvent(EntityKey key, ConversationEvent event) {
    getOrCreateLog(key).events.add(event);
    Message message = event.message();
    countAndTrace(
        event.type(),
        () ->
            "in "
                + key
                + (message == null ? "" : ": " + message.text())
                + (event.ref() == null ? "" : ": " + event.ref()));
    if (event.turn() != null) {
      recordTurn(getOrCreateLog(key), event.turn());
    }
  }

  private void recordErasedToolCalls(EntityKey key) {
    for (ToolCallLog log : toolCalls.values()) {
      if (History.getKey(log.getId()).equals(key.toString())) {
        log.removedAt = Math.min(log.removedAt, context.getTimeMs());
      }
    }
  }

  private void recordToolCall(EntityKey key, ToolCall call) {
    ToolCallLog log = toolCalls.get(call.id());
    if (log == null) {
      log = new ToolCallLog(call.bot() == null ? null : getOrCreateLog(key));
      toolCalls.put(call.id(), log);
      history.toolCalls.add(log);
    } else if (log.getLastState().equals(call)) {
      return;
    }
    log.states.add(call);
    if (log.isWrite() && call.status() == ToolCall.Status.RUNNING) {
      onWriteStarted.run();
    }
    countAndTrace(
        call.status(),
        () ->
            call.id()
                + " "
                + call.tool()
                + call.arguments()
                + describeOutcomes("attempts", call.attempts())
                + (call.error() == null ? "" : ": " + call.error()));
  }

  private void recordTurn(ConversationLog log, Turn turn) {
    history.conversationsByTurn.put(turn.id(), log);
    history.toolCallIdsByWork.put(turn.id(), turn.toolCallIds());
    Turn previous = history.turns.put(turn.id(), turn);
    if (WorkFailure.hasFailed(turn) && (previous == null || !WorkFailure.hasFailed(previous))) {
      history.failures.add(
          WorkFailure.of(turn, cluster.getCurrentNode().configuration.bot, context.getTimeMs()));
    }
    if (!turn.equals(previous)) {
      countAndTrace(
          turn.outcome(),
          () ->
              turn.id()
                  + " covers "
                  + turn.covers()
                  + describeOutcomes("calls", turn.attempts())
                  + describeOutcomes("sends", turn.sends()));
      recordAttempts(turn.id(), turn.attempts());
      turn.sends().forEach(send -> context.coverage.increment(send.outcome()));
    }
  }

  private void recordRun(Run run) {
    RunLog log = runs.get(run.id());
    if (log == null || !log.getFirstState().createdAt().equals(run.createdAt())) {
      log = new RunLog();
      runs.put(run.id(), log);
      history.runs.add(log);
    }
    boolean wasActive =
        log.states.isEmpty()
            || log.getLastState().status().isActive()
            || log.getLastState().status() == Run.Status.WAITING
            || !RunLog.getRoundStart(log.getLastState()).equals(RunLog.getRoundStart(run));
    // A run that is superseded in the batch of its failure no longer has the failure's reason.
    if (wasActive && WorkFailure.hasFailed(run) && run.status() != Run.Status.SUPERSEDED) {
      history.failures.add(
          WorkFailure.of(run, cluster.getCurrentNode().configuration.step, context.getTimeMs()));
    }
    log.states.add(run);
    history.toolCallIdsByWork.put(run.id(), run.toolCallIds());
    countAndTrace(
        run.status(),
        () ->
            run.id()
                + describeOutcomes("calls", run.attempts())
                + (run.output() == null ? "" : ", output " + run.output()));
    recordAttempts(run.id(), run.attempts());
    run.events().forEach(event -> context.coverage.increment(event.type()));
    context.coverage.incrementIf(
        Run.FALLBACK.equals(run.source()), CoverageCounters.Case.FALLBACK_RULE);
  }

  private void recordAttempts(String workId, List<Attempt> storedAttempts) {
    for (int attemptNumber = 1; attemptNumber <= storedAttempts.size(); attemptNumber++) {
      Attempt attempt = storedAttempts.get(attemptNumber - 1);
      String attemptKey = workId + "#" + attemptNumber;
      AttemptLog log = attempts.get(attemptKey);
      if (log == null || !log.getLastState().at().equals(attempt.at())) {
        log = new AttemptLog(workId, attemptNumber);
        attempts.put(attemptKey, log);
        history.attempts.add(log);
      }
      if (log.states.isEmpty() || log.getLastState().outcome() != attempt.outcome()) {
        log.states.add(attempt);
        context.coverage.increment(attempt.outcome());
      }
    }
  }

  private void recordDeadLetter(DeadLetter deadLetter) {
    history.deadLetters.put(deadLetter.id(), deadLetter);
    if (deadLetter.status() != DeadLetter.Status.OPEN) {
      history.deadLetterCloseTimes.putIfAbsent(deadLetter.id(), context.getTimeMs());
    }
    context.coverage.increment(deadLetter.kind());
    countAndTrace(
        deadLetter.status(),
        () -> deadLetter.id() + " about " + deadLetter.ref() + ": " + deadLetter.reason());
  }

  private void countAndTrace(Enum<?> coveredCase, Supplier<String> details) {
    context.coverage.increment(coveredCase);
    context.trace.addLine("store", () -> coveredCase + " " + details.get());
  }

  private static String describeOutcomes(String label, List<Attempt> attempts) {
    return attempts.isEmpty()
        ? ""
        : ", " + label + " " + attempts.stream().map(Attempt::outcome).collect(toList());
  }
}
