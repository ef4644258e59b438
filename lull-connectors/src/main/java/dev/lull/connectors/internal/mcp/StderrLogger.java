package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lull.connectors.internal.http.Redactor;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a child's standard error, redacted and at a limited rate. Not thread-safe. */
final class StderrLogger {
  private static final Logger LOG = LoggerFactory.getLogger(StderrLogger.class);
  private static final int MAX_LINE_BYTES = 16 << 10;
  private static final int MAX_LINES_PER_MINUTE = 100;

  private final String program;
  private final Redactor redactor;
  private final DelayScheduler scheduler;
  private CompletableFuture<Void> minute = completedFuture(null);
  private long lineCount;

  StderrLogger(String program, Redactor redactor, DelayScheduler scheduler) {
    this.program = program;
    this.redactor = redactor;
    this.scheduler = scheduler;
  }

  /** Reads to the end even above the rate limit, because a full pipe would block the child. */
  void logStream(InputStream stderr) throws IOException {
    new LineSplitter(
            MAX_LINE_BYTES,
            this::logLine,
            () -> logLine("[a line above " + MAX_LINE_BYTES + " bytes]"))
        .readStream(stderr);
  }

  private void logLine(String line) {
    if (line.isBlank()) {
      return;
    }
    if (minute.isDone()) {
      minute = scheduler.startDelay(Duration.ofMinutes(1));
      lineCount = 0;
    }
    if (++lineCount <= MAX_LINES_PER_MINUTE) {
      LOG.info("MCP server {}: {}", program, redactor.formatReason(line));
    } else if (lineCount == MAX_LINES_PER_MINUTE + 1) {
      LOG.info(
          "MCP server {}: discarding stderr above {} lines a minute",
          program,
          MAX_LINES_PER_MINUTE);
    }
  }
}
