package dev.lull;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.internal.util.Exceptions;
import dev.lull.spi.Observation;
import dev.lull.testing.HeldCall;
import dev.lull.testing.HeldModel;
import dev.lull.view.Attempt;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** Base class for tests on a manual clock, with two held models and a recording destination. */
abstract class AbstractManualClockTest {
  final HeldModel primary = HeldModel.named("main");
  final HeldModel backup = HeldModel.named("spare");
  final RecordingDestination destination = new RecordingDestination("inbox");
  final List<Observation> observations = new ArrayList<>();
  TestLull clock;
  Lull lull;

  void startLull(LullBuilder builder) {
    clock = builder.observer(observations::add).startForTest();
    lull = clock.lull();
  }

  @AfterEach
  void stopLull() {
    if (clock != null) {
      clock.close();
    }
  }

  void advanceClock(String duration) {
    clock.advance(Durations.parse(duration));
  }

  static Duration parseDuration(String text) {
    return Durations.parse(text);
  }

  /**
   * Asserts that {@code future} is done and returns its value. The engine runs synchronously on a
   * manual clock, so waiting could not complete it.
   */
  static <T> T getCompleted(CompletableFuture<T> future) {
    assertThat(future).isDone();
    return future.join();
  }

  static LullException assertFailsWith(
      LullException.Kind expectedKind, CompletableFuture<?> future) {
    assertThat(future).isCompletedExceptionally();
    LullException exception =
        (LullException) Exceptions.unwrapCause(future.handle((value, failure) -> failure).join());
    assertThat(exception.kind()).as(exception.getMessage()).isEqualTo(expectedKind);
    return exception;
  }

  static List<Outcome> getOutcomes(List<Attempt> attempts) {
    return attempts.stream().map(Attempt::outcome).collect(toList());
  }

  static List<String> getPrompt(HeldCall call) {
    return call.request().messages().stream()
        .map(message -> message.role() + " " + message.content())
        .collect(toList());
  }

  List<DeadLetter> listDeadLetters() {
    return getCompleted(lull.deadLetters().list(Query.all().limit(1000))).items();
  }

  DeadLetter getOnlyDeadLetter() {
    assertThat(listDeadLetters()).hasSize(1);
    return listDeadLetters().get(0);
  }
}
