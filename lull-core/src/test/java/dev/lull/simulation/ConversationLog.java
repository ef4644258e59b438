package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.view.ConversationEvent;
import dev.lull.view.Turn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All events of one conversation from its creation to its erasure, including those that retention
 * removed.
 */
final class ConversationLog {
  static final long NEVER = Long.MAX_VALUE;

  final String key;
  final List<ConversationEvent> events = new ArrayList<>();
  long erasedAt = NEVER;

  /** The last stored version. */
  long version;

  ConversationLog(String key) {
    this.key = key;
  }

  /**
   * The events between the last message that a turn covers, or its start if there is none, and the
   * event that ended the turn.
   */
  List<ConversationEvent> listEventsDuringTurn(ConversationEvent turnEndEvent) {
    int endIndex = events.indexOf(turnEndEvent);
    int startIndex = endIndex;
    Turn turn = turnEndEvent.turn();
    while (startIndex > 0 && !precedesTurn(events.get(startIndex - 1), turn)) {
      startIndex--;
    }
    return events.subList(startIndex, endIndex);
  }

  boolean wasPausedBetween(Instant from, Instant to) {
    return events.stream()
        .filter(event -> event.type() == ConversationEvent.Type.PAUSED)
        .anyMatch(pause -> pause.at().isAfter(from) && pause.at().isBefore(to));
  }

  private static boolean precedesTurn(ConversationEvent event, Turn turn) {
    return turn.covers().isEmpty()
        ? !event.at().isAfter(turn.startedAt())
        : event.type() == ConversationEvent.Type.MESSAGE
            && turn.covers().contains(event.message().id());
  }

  /** The events after {@code from} and before {@code to}. */
  Stream<ConversationEvent> findEventsBetween(long from, long to) {
    return events.stream()
        .filter(event -> from < event.at().toEpochMilli() && event.at().toEpochMilli() < to);
  }

  boolean wasPausedAtOrAfter(long time) {
    boolean isPaused = false;
    for (ConversationEvent event : events) {
      if (event.type() == ConversationEvent.Type.PAUSED) {
        isPaused = true;
      } else if (event.type() == ConversationEvent.Type.RESUMED
          && event.at().toEpochMilli() < time) {
        isPaused = false;
      }
    }
    return isPaused;
  }

  List<Turn> listTurns() {
    return events.stream().map(ConversationEvent::turn).filter(Objects::nonNull).collect(toList());
  }

  Stream<ConversationEvent> findEvents(ConversationEvent.Type type) {
    return events.stream().filter(event -> event.type() == type);
  }

  /** When the message was deleted, or {@link #NEVER}. */
  long getDeletionTime(String messageId) {
    return findEvents(ConversationEvent.Type.DELETED)
        .filter(event -> event.ref().equals(messageId))
        .mapToLong(event -> event.at().toEpochMilli())
        .findFirst()
        .orElse(NEVER);
  }
}
