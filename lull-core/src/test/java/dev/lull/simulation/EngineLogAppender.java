package dev.lull.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import javax.annotation.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Captures the engine's log during one simulation. A logged exception that was not injected fails
 * the seed.
 */
final class EngineLogAppender extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private final Logger logger = (Logger) LoggerFactory.getLogger("dev.lull");
  private final Level originalLevel = logger.getLevel();
  private final Trace trace;
  private @Nullable Throwable firstFailure;

  EngineLogAppender(Trace trace) {
    this.trace = trace;
    logger.setLevel(Level.INFO);
    logger.setAdditive(false);
    logger.addAppender(this);
    start();
  }

  @Override
  protected void append(ILoggingEvent event) {
    ThrowableProxy thrown = (ThrowableProxy) event.getThrowableProxy();
    trace.addLine(
        "log",
        () -> event.getFormattedMessage() + (thrown == null ? "" : ": " + thrown.getMessage()));
    if (thrown != null
        && firstFailure == null
        && !String.valueOf(thrown.getMessage()).startsWith(MemoryStore.INJECTED_PREFIX)) {
      firstFailure = thrown.getThrowable();
    }
  }

  void assertNoFailure() {
    if (firstFailure != null) {
      throw Invariant.NO_INTERNAL_ERROR.createViolation(firstFailure.toString(), firstFailure);
    }
  }

  @Override
  public void close() {
    logger.detachAppender(this);
    logger.setAdditive(true);
    logger.setLevel(originalLevel);
  }
}
