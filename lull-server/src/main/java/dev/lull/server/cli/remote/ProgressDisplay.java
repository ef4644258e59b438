package dev.lull.server.cli.remote;

import java.io.PrintWriter;
import javax.annotation.Nullable;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar on the last line of a terminal, with diagnostics above it. */
final class ProgressDisplay implements AutoCloseable {
  private static final int WIDTH = 79;
  private static final String CLEAR_LINE = "\r" + " ".repeat(WIDTH) + "\r";

  private final PrintWriter err;
  private final @Nullable ProgressBar bar;

  /** The bar is shown only if {@code isBarEnabled}, and the process runs on a terminal. */
  ProgressDisplay(PrintWriter err, String label, long itemCount, boolean isBarEnabled) {
    this.err = err;
    this.bar =
        isBarEnabled && System.console() != null
            ? new ProgressBarBuilder()
                .setTaskName(label)
                .setInitialMax(itemCount)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .continuousUpdate()
                .setConsumer(
                    new DelegatingProgressBarConsumer(
                        text -> err.append("\r" + text).flush(), WIDTH))
                .build()
            : null;
  }

  void recordCompletion() {
    if (bar != null) {
      bar.step();
    }
  }

  void printDiagnostic(String line) {
    err.println((bar == null ? "" : CLEAR_LINE) + TerminalEscaper.escapeLine(line));
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      err.println();
    }
  }
}
