package dev.lull.server.cli;

import java.util.concurrent.CountDownLatch;

/** Stops a command's resources when the JVM shuts down or the command returns. */
public final class ShutdownHook implements AutoCloseable {
  private final Runnable stopAction;

  /** Runs {@code stopAction} on SIGTERM, Ctrl-C or {@link #close()}. It must be idempotent. */
  public ShutdownHook(Runnable stopAction) {
    this.stopAction = stopAction;
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(stopAction, "lull-stop"));
    } catch (IllegalStateException shutdownInProgress) {
      // The JVM is about to halt. As with SIGKILL, no committed work is lost.
    }
  }

  /** Blocks until the JVM exits or this thread is interrupted. */
  void waitForShutdown() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  @Override
  public void close() {
    stopAction.run();
  }
}
