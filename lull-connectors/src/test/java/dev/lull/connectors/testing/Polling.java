package dev.lull.connectors.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Awaitility, with a short interval and a timeout that tolerates an overloaded machine. */
public final class Polling {
  static final Duration TIMEOUT = Duration.ofSeconds(45);

  private Polling() {}

  public static void waitUntil(String description, Callable<Boolean> condition) {
    Awaitility.await(description)
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(TIMEOUT)
        .until(condition);
  }
}
