package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Serialization of a typed step's input and deserialization of its output. */
class TypedStepTest extends AbstractManualClockTest {
  private final Step<Booking, Booking> step =
      Step.named("book", Booking.class, Booking.class).model(primary.model());

  /** Has fields of Java types that have no JSON equivalent. */
  public static final class Booking {
    public Optional<String> note = Optional.of("by the window");
    public Duration length = Duration.ofMinutes(90);
    public OffsetDateTime start = OffsetDateTime.parse("2022-07-01T19:00:00+02:00");
    public byte[] photo = {1, 2, 3};
    public float price = 19.99f;
    public double rating = Double.NaN;
  }

  @Test
  void rendersEachValueTypeInPrompt() {
    startLull(Lull.builder().step(step.prompt("{{note}}, {{length}} from {{start}}, {{price}}")));
    lull.run(step, "b", 1, new Booking());

    assertThat(getPrompt(primary.lastCall()))
        .containsExactly("USER by the window, PT1H30M from 2022-07-01T19:00:00+02:00, 19.99");
  }

  @Test
  void preservesEachValueTypeInOutput() {
    startLull(Lull.builder().step(step));
    RunHandle<Booking> run = lull.run(step, "b", 1, new Booking());
    primary.lastCall().answer("{\"note\": \"outside\", \"start\": \"2022-07-01T01:00:00+09:00\"}");

    assertThat(getCompleted(run.output()).note).contains("outside");
    assertThat(getCompleted(run.output()).start).hasToString("2022-07-01T01:00+09:00");
  }

  @Test
  void reusesStoredRunOnlyForEqualInput() {
    startLull(Lull.builder().step(step));
    lull.run(step, "b", 1, new Booking());
    primary.lastCall().answer("{}");
    Booking differentInput = new Booking();
    differentInput.photo[0]++;

    assertThat(lull.run(step, "b", 1, new Booking()).output()).isCompleted();
    assertFailsWith(LullException.Kind.INVALID, lull.run(step, "b", 1, differentInput).output());
  }
}
