package dev.lull.server.demo;

import java.io.PrintWriter;
import java.util.Locale;

/** Prints the events of one scenario, each with its elapsed time and actor. */
final class EventPrinter {
  private final PrintWriter out;
  private final long startNanos = System.nanoTime();

  EventPrinter(PrintWriter out) {
    this.out = out;
  }

  void printHeading(String title, String description) {
    out.printf("%n%s%n%s%n%n", title, description);
  }

  void printEvent(String actor, String format, Object... values) {
    double elapsedSeconds = (System.nanoTime() - startNanos) / 1e9;
    String message = String.format(Locale.ROOT, format, values);
    out.printf(Locale.ROOT, "  %4.1fs  %-8s  %s%n", elapsedSeconds, actor, message);
  }

  void printResult(String format, Object... values) {
    out.printf("%n  Result: %s%n", String.format(Locale.ROOT, format, values));
  }
}
