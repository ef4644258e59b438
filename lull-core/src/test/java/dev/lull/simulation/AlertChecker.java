package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Outgoing;
import dev.lull.view.Turn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks that each alert is raised at least once despite crashes, and contains no user text. */
final class AlertChecker extends InvariantChecker {
  AlertChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.ALERTS, context, scenario);
  }

  @Override
  void check() {
    if (!scenario.hasAlertDestination()) {
      return;
    }
    List<JsonNode> alerts = listAlerts();
    for (JsonNode alert : alerts) {
      assertHolds(
          Stream.of(InputKind.values()).noneMatch(kind -> kind.occursIn(alert.toString())),
          "alert contains user text: %s",
          alert);
    }
    checkCount(
        alerts,
        "Dead letter in bot",
        history.deadLetters.values().stream()
            .filter(deadLetter -> deadLetter.bot() != null)
            .count());
    checkCount(
        alerts,
        "Dead letter in step",
        history.deadLetters.values().stream()
            .filter(deadLetter -> deadLetter.step() != null)
            .count());
    checkCount(
        alerts,
        "Autoresponder loop",
        history.turns.values().stream()
            .filter(turn -> turn.outcome() == Turn.Result.SUPPRESSED)
            .count());
    checkCount(
        alerts,
        "Late result from tool",
        history.toolCalls.stream()
            .filter(call -> call.getLastState().lateResult() != null)
            .count());
    checkCount(alerts, "Quarantined key", history.quarantinedKeys.size());
  }

  /** The data of each alert that was sent or has a dead letter. */
  private List<JsonNode> listAlerts() {
    Map<String, JsonNode> alertsById = new LinkedHashMap<>();
    history.sends.stream()
        .map(send -> send.outgoing)
        .filter(outgoing -> outgoing.type().equals(Outgoing.ALERT))
        .forEach(outgoing -> alertsById.put(outgoing.id(), outgoing.data()));
    history.deadLetters.values().stream()
        .filter(deadLetter -> deadLetter.input().path("type").asText().equals(Outgoing.ALERT))
        .forEach(deadLetter -> alertsById.put(deadLetter.ref(), deadLetter.input().path("data")));
    return List.copyOf(alertsById.values());
  }

  /**
   * One alert can summarize several occurrences of {@code topic}; its {@code count} field has their
   * number.
   */
  private void checkCount(List<JsonNode> alerts, String topic, long expectedCount) {
    long actualCount =
        alerts.stream()
            .filter(alert -> alert.path("text").asText().startsWith(topic))
            .mapToLong(alert -> alert.path("count").asLong())
            .sum();
    assertHolds(
        actualCount >= expectedCount,
        "\"%s\" was alerted %d times, expected at least %d",
        topic,
        actualCount,
        expectedCount);
  }
}
