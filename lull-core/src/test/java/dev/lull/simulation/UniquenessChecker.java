package dev.lull.simulation;

import dev.lull.spi.Outgoing;
import dev.lull.view.Run;
import dev.lull.view.Turn;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** P2: checks that a message has at most one reply, a run one result, and a notification one id. */
final class UniquenessChecker extends InvariantChecker {
  private static final Set<Run.Status> FINAL_STATUSES =
      EnumSet.of(
          Run.Status.SUCCEEDED, Run.Status.REJECTED, Run.Status.SUPERSEDED, Run.Status.CANCELLED);

  UniquenessChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.UNIQUENESS, context, scenario);
  }

  @Override
  void check() {
    checkOneReplyPerMessage();
    checkOneIdPerNotification();
    for (int index = 0; index < history.runs.size(); index++) {
      RunLog run = history.runs.get(index);
      checkSingleResult(run);
      history.runs.subList(0, index).forEach(earlier -> checkVersionOrder(earlier, run));
    }
  }

  private void checkOneReplyPerMessage() {
    Map<String, Set<String>> replyIdsByMessage = new TreeMap<>();
    for (RecordedSend send : history.sends) {
      if (send.isAccepted && send.isReply()) {
        send.outgoing
            .reply()
            .covers()
            .forEach(id -> addToSet(replyIdsByMessage, id, send.outgoing.id()));
      }
    }
    for (Turn turn : history.turns.values()) {
      if (isAnswered(turn)) {
        turn.covers().forEach(id -> addToSet(replyIdsByMessage, id, getReplyId(turn)));
      }
    }
    replyIdsByMessage.forEach(
        (messageId, ids) ->
            assertHolds(
                ids.size() <= history.findMessageEvents(messageId).count(),
                "%s is covered by %s",
                messageId,
                ids));
  }

  private void checkOneIdPerNotification() {
    Map<List<String>, Set<String>> ids = new LinkedHashMap<>();
    for (RecordedSend send : history.sends) {
      Outgoing outgoing = send.outgoing;
      if (outgoing.type().startsWith("run.")) {
        addToSet(ids, List.of(outgoing.type(), outgoing.data().path("id").asText()), outgoing.id());
      } else if (outgoing.type().equals("message.received")) {
        addToSet(
            ids,
            List.of(outgoing.type(), outgoing.data().at("/message/id").asText()),
            outgoing.id());
      }
    }
    ids.forEach(
        (notification, deliveryIds) ->
            assertHolds(
                deliveryIds.size()
                    <= countPossibleOccurrences(notification.get(0), notification.get(1)),
                "%s was sent as %s",
                notification,
                deliveryIds));
  }

  /** How often the event {@code type} can have occurred for {@code target}. */
  private long countPossibleOccurrences(String type, String target) {
    if (type.equals("message.received")) {
      return history.findMessageEvents(target).count();
    }
    return history
        .findRuns(target)
        .mapToInt(run -> type.equals("run.dead") ? 1 + run.countRedrives() : 1)
        .sum();
  }

  private static <K> void addToSet(Map<K, Set<String>> sets, K key, String value) {
    sets.computeIfAbsent(key, absentKey -> new TreeSet<>()).add(value);
  }

  private void checkSingleResult(RunLog log) {
    for (int index = 1; index < log.states.size(); index++) {
      Run previous = log.states.get(index - 1);
      Run current = log.states.get(index);
      assertHolds(
          !FINAL_STATUSES.contains(previous.status()) || previous.status() == current.status(),
          "%s changed from final status %s to %s",
          log.getId(),
          previous.status(),
          current.status());
      assertHolds(
          previous.draft() == null || previous.draft().equals(current.draft()),
          "%s has a second draft",
          log.getId());
      assertHolds(
          previous.output() == null || previous.output().equals(current.output()),
          "%s has a second output",
          log.getId());
    }
  }

  /** Checks the run {@code later} against the run {@code earlier}, which was stored before it. */
  private void checkVersionOrder(RunLog earlier, RunLog later) {
    Run earlierRun = earlier.getLastState();
    Run run = later.getLastState();
    long acceptedAt = toMillis(run.createdAt());
    if (!earlierRun.subject().equals(run.subject())) {
      return;
    }
    if (earlierRun.version() == run.version()) {
      boolean isExpired =
          earlierRun.status().isTerminal()
              && acceptedAt - toMillis(earlierRun.updatedAt())
                  >= scenario.engineConfig.getRetentionMs();
      assertHolds(isExpired, "%s was started twice", run.id());
    } else if (earlierRun.version() < run.version()) {
      boolean hasEnded =
          FINAL_STATUSES.contains(earlierRun.status()) || earlierRun.status() == Run.Status.DEAD;
      assertHolds(
          hasEnded && toMillis(earlierRun.updatedAt()) <= acceptedAt,
          "%s continued after the newer %s was accepted",
          earlierRun.id(),
          run.id());
    } else if (toMillis(earlierRun.createdAt()) < acceptedAt) {
      coverage.increment(CoverageCounters.Case.OLD_VERSION_SUPERSEDED);
      assertHolds(
          later.getFirstState().status() == Run.Status.SUPERSEDED,
          "%s was started after %s",
          run.id(),
          earlierRun.id());
    }
  }
}
