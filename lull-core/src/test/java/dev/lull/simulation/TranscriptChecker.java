package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolUse;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks that each prompt's tool messages are valid for every provider, and continue the loop. */
final class TranscriptChecker extends InvariantChecker {
  private static final Pattern USE_ID = Pattern.compile("[A-Za-z0-9]{9}");

  TranscriptChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.TRANSCRIPTS, context, scenario);
  }

  @Override
  void check() {
    for (RecordedCall call : history.calls) {
      checkPairing(call);
      checkRounds(call);
      checkResultOwners(call);
    }
  }

  /** Each request has its result, directly after it and in order. */
  private void checkPairing(RecordedCall call) {
    Queue<ToolUse> unansweredUses = new ArrayDeque<>();
    Set<String> ids = new HashSet<>();
    for (ChatMessage message : call.request.messages()) {
      assertHolds(
          Objects.equals(unansweredUses.poll(), message.answeredUse()),
          "%s has %s out of order",
          call,
          message);
      for (ToolUse use : message.toolUses()) {
        assertHolds(
            USE_ID.matcher(use.id()).matches()
                && ids.add(use.id())
                && Tool.isValidName(use.name())
                && use.arguments().isObject(),
            "%s has the invalid request %s",
            call,
            use);
        unansweredUses.add(use);
      }
    }
    assertHolds(unansweredUses.isEmpty(), "%s has no result for %s", call, unansweredUses);
  }

  /** Round N of a prompt is the accepted answer to a prompt of the same work that had N rounds. */
  private void checkRounds(RecordedCall call) {
    Attempt attempt = history.findAttempt(call).orElseThrow().getLastState();
    if (Objects.equals(attempt.durationMs(), 0L)) {
      return; // A late answer ended it in the transaction that had built its prompt.
    }
    List<RecordedCall> acceptedCalls = new ArrayList<>(history.listCallsOfSameWork(call));
    acceptedCalls.removeIf(
        other ->
            other.toolUses.isEmpty()
                || !history.wasAccepted(other)
                || getEndTime(other) > toMillis(attempt.at()));
    List<ChatMessage> rounds = call.listRounds();
    assertHolds(
        rounds.size() == acceptedCalls.size(),
        "%s has %d rounds, expected %d",
        call,
        rounds.size(),
        acceptedCalls.size());
    for (int index = 0; index < rounds.size(); index++) {
      ChatMessage round = rounds.get(index);
      RecordedCall source = acceptedCalls.get(index);
      assertHolds(
          round.content().equals(source.getLabel())
              && round.toolUses().size() == source.toolUses.size()
              && source.listRounds().size() == index,
          "round %d of %s is not the answer of %s",
          index + 1,
          call,
          source);
      assertHolds(
          round.providerState() == null || round.providerState().asText().equals(call.model),
          "%s has the provider state of %s",
          call,
          round.providerState());
      coverage.incrementIf(!source.model.equals(call.model), ToolCase.FAILOVER_IN_LOOP);
      coverage.incrementIf(
          history.findAttempt(source).orElseThrow().findFirstEndState().orElseThrow().outcome()
              == Outcome.TIMEOUT,
          ToolCase.LATE_ANSWER_IN_LOOP);
    }
  }

  private long getEndTime(RecordedCall call) {
    Attempt attempt = history.findAttempt(call).orElseThrow().getLastState();
    return toMillis(attempt.at()) + attempt.durationMs();
  }

  /** No result reaches another conversation or subject, or outlives an erasure. */
  private void checkResultOwners(RecordedCall call) {
    for (ToolCallLog toolCall : history.toolCalls) {
      JsonNode result = toolCall.getLastState().result();
      boolean isOwner =
          History.getKey(toolCall.getId()).equals(History.getKey(call.request.id()))
              && toolCall.conversation == history.conversationsByTurn.get(call.request.id());
      if (!isOwner && result != null && scenario.tools.getTool(toolCall.getTool()) != null) {
        assertHolds(
            call.findToolResults()
                .noneMatch(message -> message.content().contains(result.asText())),
            "%s has the result of %s",
            call,
            toolCall);
      }
    }
  }
}
