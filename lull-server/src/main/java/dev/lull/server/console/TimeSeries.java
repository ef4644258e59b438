package dev.lull.server.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One {@link Counters} per slot of a {@link TimeRange}. Older slots are evicted. */
final class TimeSeries {
  private final TimeRange range;
  private final NavigableMap<Long, Counters> countersBySlot = new TreeMap<>();

  TimeSeries(TimeRange range) {
    this.range = range;
  }

  /** Returns the counters of the slot that contains {@code timeMs}. */
  Counters getCountersAt(long timeMs) {
    long slot = timeMs / range.slotDurationMs;
    countersBySlot.headMap(slot - range.slotCount, true).clear();
    return countersBySlot.computeIfAbsent(slot, key -> new Counters());
  }

  /** Returns every slot of the range that ends at {@code timeMs}, oldest first. */
  ObjectNode toJson(long timeMs) {
    ObjectNode json = Json.object().put("slot_ms", range.slotDurationMs);
    ArrayNode slots = json.putArray("slots");
    long lastSlot = timeMs / range.slotDurationMs;
    for (long slot = lastSlot - range.slotCount + 1; slot <= lastSlot; slot++) {
      slots.add(
          countersBySlot
              .getOrDefault(slot, new Counters())
              .toJson()
              .put("at", slot * range.slotDurationMs));
    }
    return json;
  }
}
