package dev.lull.server.console;

import java.time.Duration;

/** The time range of the overview's charts, divided into slots of equal duration. */
enum TimeRange {
  MINUTES(Duration.ofSeconds(15), 40),
  HOUR(Duration.ofMinutes(2), 30),
  DAY(Duration.ofMinutes(30), 48);

  final long slotDurationMs;
  final int slotCount;

  TimeRange(Duration slotDuration, int slotCount) {
    this.slotDurationMs = slotDuration.toMillis();
    this.slotCount = slotCount;
  }
}
