package dev.lull.connectors.internal.mcp;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The client's only source of time, so that tests can replace it. */
@FunctionalInterface
public interface DelayScheduler {
  /** Completes on a thread that the JVM shares, so dependent stages must not block. */
  DelayScheduler SYSTEM =
      delay ->
          new CompletableFuture<Void>()
              .completeOnTimeout(null, delay.toMillis(), TimeUnit.MILLISECONDS);

  /** Returns a future that completes after {@code delay}. */
  CompletableFuture<Void> startDelay(Duration delay);
}
