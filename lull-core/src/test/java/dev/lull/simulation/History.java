package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.RunRequest;
import dev.lull.internal.execution.PublicId;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Turn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The checkers' only input: what clients, models and receivers observed, and what was stored, as
 * Lull's public view types.
 */
final class History {
  final List<Request> requests = new ArrayList<>();
  final Map<String, RunRequest> runRequests = new HashMap<>();
  final List<RecordedCall> calls = new ArrayList<>();
  final List<RecordedSend> sends = new ArrayList<>();
  final List<LedgerEntry> ledger = new ArrayList<>();
  final List<ToolCallLog> toolCalls = new ArrayList<>();
  final List<FaultInterval> faultIntervals = new ArrayList<>();

  final List<ConversationLog> conversations = new ArrayList<>();
  final List<RunLog> runs = new ArrayList<>();
  final List<WorkflowLog> workflowRuns = new ArrayList<>();
  final List<AttemptLog> attempts = new ArrayList<>();

  /** The last state of each turn, by id. */
  final Map<String, Turn> turns = new LinkedHashMap<>();

  final Map<String, ConversationLog> conversationsByTurn = new HashMap<>();

  /** The ids of each turn's or run's tool calls, in request order. */
  final Map<String, List<String>> toolCallIdsByWork = new HashMap<>();

  final Map<String, DeadLetter> deadLetters = new LinkedHashMap<>();

  /** When each dead letter was closed, by id. */
  final Map<String, Long> deadLetterCloseTimes = new HashMap<>();

  final List<WorkFailure> failures = new ArrayList<>();

  /** Every configuration that a node has run with. */
  final Set<NodeConfig> configurations = new HashSet<>();

  /** When a row of each key first became undecodable. */
  final Map<String, Long> corruptionTimes = new HashMap<>();

  /** When each subject was erased, by key. */
  final Map<String, List<Long>> subjectErasureTimes = new HashMap<>();

  /** The key of each quarantine, in order. */
  final List<String> quarantinedKeys = new ArrayList<>();

  /** The rows that retention removed. */
  final List<Removal> removals = new ArrayList<>();

  private final Map<RecordedCall, Optional<AttemptLog>> attemptsByCall = new HashMap<>();

  /** A row that was deleted other than by an erasure. */
  static final class Removal {
    final String description;
    final boolean isFinished;
    final long ageMs;

    Removal(String description, boolean isFinished, long ageMs) {
      this.description = description;
      this.isFinished = isFinished;
      this.ageMs = ageMs;
    }
  }

  Stream<Request> findRequests(Request.Action action, String target) {
    return requests.stream()
        .filter(request -> request.action == action && request.target.equals(target));
  }

  Stream<RecordedSend> findAcceptedSends(String id) {
    return sends.stream().filter(send -> send.isAccepted && send.outgoing.id().equals(id));
  }

  /** A run that is submitted again after its retention is a new one with the same id. */
  Stream<RunLog> findRuns(String id) {
    return runs.stream().filter(run -> run.getId().equals(id));
  }

  /**
   * Counts the dead letters of the turn, run or delivery {@code ref} whose last status is in {@code
   * statuses}.
   */
  long countDeadLetters(String ref, DeadLetter.Status... statuses) {
    return deadLetters.values().stream()
        .filter(
            deadLetter ->
                deadLetter.ref().equals(ref) && List.of(statuses).contains(deadLetter.status()))
        .count();
  }

  /**
   * The events that store {@code messageId}. There are several only after an erasure or after
   * retention.
   */
  Stream<ConversationEvent> findMessageEvents(String messageId) {
    return conversations.stream()
        .flatMap(log -> log.events.stream())
        .filter(event -> event.message() != null && event.message().id().equals(messageId));
  }

  boolean wasErased(String key, long from, long to) {
    return conversations.stream()
            .filter(log -> log.key.equals(key) && log.erasedAt != ConversationLog.NEVER)
            .anyMatch(log -> from <= log.erasedAt && log.erasedAt <= to)
        || subjectErasureTimes.getOrDefault(key, List.of()).stream()
            .anyMatch(time -> from <= time && time <= to);
  }

  /** The result is cached, so only checkers may call it. */
  Optional<AttemptLog> findAttempt(RecordedCall call) {
    return attemptsByCall.computeIfAbsent(
        call,
        absentCall ->
            attempts.stream()
                .filter(attempt -> attempt.matchesCall(call))
                .reduce((older, newer) -> newer));
  }

  /** The call whose answer is {@code text}. Empty if no model produced it. */
  Optional<RecordedCall> findCallByAnswer(String text) {
    String firstWord = text.split(" ")[0];
    return calls.stream().filter(call -> call.getLabel().equals(firstWord)).findFirst();
  }

  /** The key of the conversation, subject or alert topic that {@code id} belongs to. */
  static String getKey(String id) {
    int startIndex = id.indexOf('_') + 1;
    return id.substring(startIndex, id.indexOf('_', startIndex));
  }

  List<RecordedCall> listCalls(String workId) {
    return calls.stream().filter(call -> call.request.id().equals(workId)).collect(toList());
  }

  /** The run whose task has {@code id}, as a model request or a send names it. */
  Optional<WorkflowLog> findWorkflowRunOfTask(String id) {
    long rowNumber = PublicId.parse(id).getNumber();
    return workflowRuns.stream().filter(log -> log.containsRow(rowNumber)).findFirst();
  }

  /** The single and bulk redrive requests for a turn, run or delivery. */
  Stream<Request> findRedrives(String ref) {
    return Stream.concat(
        findRequests(Request.Action.REDRIVE, ref), findRequests(Request.Action.BULK_REDRIVE, ref));
  }

  /**
   * Like {@link #listCalls}, but excludes an earlier run with the same id that retention removed.
   */
  List<RecordedCall> listCallsOfSameWork(RecordedCall call) {
    long promptTime = getPromptTime(call);
    long createdAt =
        findRuns(call.request.id())
            .mapToLong(run -> run.getFirstState().createdAt().toEpochMilli())
            .filter(time -> time <= promptTime)
            .max()
            .orElse(0);
    List<RecordedCall> workCalls = listCalls(call.request.id());
    workCalls.removeIf(other -> getPromptTime(other) < createdAt);
    return workCalls;
  }

  /** A prompt is built by the transaction that stores its attempt. */
  long getPromptTime(RecordedCall call) {
    return findAttempt(call).orElseThrow().getStartedAt();
  }

  /** Whether Lull used the call's answer. */
  boolean wasAccepted(RecordedCall call) {
    return findAttempt(call).orElseThrow().getLastState().outcome() == Outcome.OK;
  }

  Stream<LedgerEntry> findLedgerEntries(ToolCallLog call) {
    return ledger.stream().filter(entry -> entry.request.id().equals(call.getId()));
  }
}
