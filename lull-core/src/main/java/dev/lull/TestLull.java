package dev.lull;

import dev.lull.internal.runtime.environment.ManualClockEnvironment;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.time.Instant;

/**
 * A real Lull on a manual clock, so that tests never sleep. Obtain one from {@link
 * LullBuilder#startForTest()}, and use it from one thread.
 *
 * <p>All work runs on the calling thread, and is complete when the call returns. So models and
 * senders must not wait for the test: to delay an answer, use a {@link dev.lull.testing.HeldModel}.
 * Blocking ones may wait for a commit, such as that of {@link Lull#pin}; a pin during a head start
 * advances the clock to the end of the debounce window.
 */
public final class TestLull implements AutoCloseable {
  /** The initial time of the clock. */
  public static final Instant START = Instant.parse("2022-07-01T10:00:00Z");

  private final Lull lull;
  private final ManualClockEnvironment clock;

  TestLull(Lull lull, ManualClockEnvironment clock) {
    this.lull = lull;
    this.clock = clock;
  }

  /** Returns the node to pass to the code under test. */
  public Lull lull() {
    return lull;
  }

  /**
   * Advances the clock. Each timer within {@code duration} fires at its due time.
   *
   * @throws LullException if {@code duration} is negative
   */
  public void advance(Duration duration) {
    clock.advance(Preconditions.checkMinDuration("duration", duration, Duration.ZERO).toMillis());
  }

  /** Returns the current time of the manual clock. */
  public Instant now() {
    return Instant.ofEpochMilli(clock.getTimeMs());
  }

  /** Closes the node, as {@link Lull#close()} does. */
  @Override
  public void close() {
    lull.close();
  }
}
