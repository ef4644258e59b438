package dev.lull;

import static java.util.stream.Collectors.toList;

import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A destination that records sends. A send succeeds unless the test has scripted its result. */
final class RecordingDestination {
  private final List<Outgoing> attemptedSends = new ArrayList<>();
  private final List<Outgoing> deliveredSends = new ArrayList<>();
  private final Deque<CompletableFuture<Void>> scriptedResults = new ArrayDeque<>();
  private final Destination destination;

  RecordingDestination(String name) {
    this.destination = Destination.async(name, this::recordSend);
  }

  private CompletionStage<?> recordSend(Outgoing outgoing) {
    attemptedSends.add(outgoing);
    CompletableFuture<Void> result =
        scriptedResults.isEmpty()
            ? CompletableFuture.completedFuture(null)
            : scriptedResults.remove();
    return result.thenRun(() -> deliveredSends.add(outgoing));
  }

  Destination getDestination() {
    return destination;
  }

  void acceptNextSend() {
    holdNextSend().complete(null);
  }

  void failNextSend(Exception failure) {
    holdNextSend().completeExceptionally(failure);
  }

  void failNextSendsAsNotDelivered(int sendCount) {
    for (int i = 0; i < sendCount; i++) {
      failNextSend(SendException.notDelivered("down", null));
    }
  }

  CompletableFuture<Void> holdNextSend() {
    scriptedResults.add(new CompletableFuture<>());
    return scriptedResults.getLast();
  }

  List<Outgoing> getAttemptedSends() {
    return attemptedSends;
  }

  List<Outgoing> getDeliveredSends() {
    return deliveredSends;
  }

  List<String> getDeliveredTexts() {
    return deliveredSends.stream().map(Outgoing::text).collect(toList());
  }

  /** Returns the space-separated message ids of each delivered reply, such as {@code "a b"}. */
  List<String> getCoveredMessageIds() {
    return deliveredSends.stream()
        .map(sent -> String.join(" ", sent.reply().covers()))
        .collect(toList());
  }
}
