package dev.lull.simulation;

import dev.lull.Destination;
import dev.lull.spi.Outgoing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * P2 at the receivers: checks that sends are in order, and that each resend is identical and
 * permitted.
 */
final class SendOrderChecker extends InvariantChecker {
  SendOrderChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.UNIQUENESS, context, scenario);
  }

  @Override
  void check() {
    Map<String, RecordedSend> lastSendByQueue = new HashMap<>();
    Map<String, List<RecordedSend>> sendsByPart = new LinkedHashMap<>();
    for (RecordedSend send : history.sends) {
      sendsByPart
          .computeIfAbsent(
              send.outgoing.id() + "#" + send.outgoing.part(), absentKey -> new ArrayList<>())
          .add(send);
      RecordedSend previous =
          mayBeOutOfOrder(send)
              ? null
              : lastSendByQueue.put(send.destination + " " + send.getKey(), send);
      if (previous != null) {
        boolean isSameDelivery = previous.outgoing.id().equals(send.outgoing.id());
        boolean isInOrder =
            isSameDelivery
                ? previous.outgoing.part() <= send.outgoing.part()
                : previous.getCreatedAt() <= send.getCreatedAt();
        assertHolds(isInOrder, "%s was sent after %s", send, previous);
      }
    }
    sendsByPart.values().forEach(this::checkResends);
  }

  private boolean mayBeOutOfOrder(RecordedSend send) {
    return send.isAfterResume
        || countRedrives(send) > 0
        || history.wasErased(send.getKey(), send.getCreatedAt(), send.sentAt);
  }

  private long countRedrives(RecordedSend send) {
    return send.outgoing.type().equals(Outgoing.WORKFLOW_MESSAGE)
        ? history
            .findWorkflowRunOfTask(send.outgoing.id())
            .map(log -> RunLog.countRedrives(log.getLastState()))
            .orElse(0)
        : history.findRedrives(send.outgoing.id()).count();
  }

  private void checkResends(List<RecordedSend> sends) {
    RecordedSend first = sends.get(0);
    for (RecordedSend resend : sends) {
      // A reply that is reported lost after its delivery ended is rebuilt, with a new timestamp.
      boolean isRebuilt =
          resend.getCreatedAt() != first.getCreatedAt()
              && history.findAcceptedSends(first.outgoing.id()).anyMatch(send -> send.isLost);
      assertHolds(
          resend == first
              || (isRebuilt
                  ? resend.outgoing.text().equals(first.outgoing.text())
                  : resend.getBody().equals(first.getBody())),
          "%s was resent with a different body",
          first);
    }
    if (scenario.getDestination(first.destination).whenUnsure()
        == Destination.WhenUnsure.DEAD_LETTER) {
      long acceptedCount =
          sends.stream()
              .filter(send -> send.isAccepted && !send.isLost && !send.isAfterResume)
              .count();
      assertHolds(
          acceptedCount <= 1 + countRedrives(first),
          "%s was delivered %d times with when_unsure dead_letter",
          first,
          acceptedCount);
    }
  }
}
