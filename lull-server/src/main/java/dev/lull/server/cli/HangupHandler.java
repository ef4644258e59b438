package dev.lull.server.cli;

import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Runs an action on SIGHUP until it is closed. The JDK's only signal API is in jdk.unsupported. */
final class HangupHandler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HangupHandler.class);

  private final @Nullable SignalHandler previousHandler;

  HangupHandler(Runnable action) {
    previousHandler = installHandler(signal -> action.run());
  }

  @Override
  public void close() {
    if (previousHandler != null) {
      installHandler(previousHandler);
    }
  }

  /** Returns the previous handler, or null if the signal is unavailable, as on Windows. */
  private static @Nullable SignalHandler installHandler(SignalHandler handler) {
    try {
      return Signal.handle(new Signal("HUP"), handler);
    } catch (IllegalArgumentException unavailable) {
      LOG.debug("SIGHUP is unavailable", unavailable);
      return null;
    }
  }
}
