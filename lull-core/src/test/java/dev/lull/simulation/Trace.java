package dev.lull.simulation;

import java.math.BigDecimal;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A text log of a seed's events. Messages are built only if tracing is enabled. */
final class Trace {
  private static final Pattern LONG_ID =
      Pattern.compile("([csa][0-9a-f]{3})[0-9a-f]{27}(?:(_\\d{1,4})\\d*)?");

  private final EventQueue eventQueue;
  private final boolean isEnabled;
  private final StringBuilder text = new StringBuilder();

  Trace(EventQueue eventQueue, boolean isEnabled) {
    this.eventQueue = eventQueue;
    this.isEnabled = isEnabled;
  }

  void addLine(Object source, Supplier<String> message) {
    if (isEnabled) {
      text.append(
          String.format(
              "%8s  %-8s %s%n",
              formatTime(eventQueue.getTimeMs()), source, abbreviateIds(message.get())));
    }
  }

  /** Formats {@code timeMs} as seconds since the start of the simulation. */
  static String formatTime(long timeMs) {
    return BigDecimal.valueOf(timeMs - EventQueue.START_TIME_MS, 3).toPlainString();
  }

  static String abbreviateIds(String text) {
    return LONG_ID.matcher(text).replaceAll("$1$2");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
