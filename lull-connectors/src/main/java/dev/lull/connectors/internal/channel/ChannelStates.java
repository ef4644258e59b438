package dev.lull.connectors.internal.channel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;

/** Keeps {@link Conversation#channelState()} within its size limit. */
public final class ChannelStates {
  /** For state that must last as long as its conversation is in use. Each update renews it. */
  public static final Duration TIME_TO_LIVE = Duration.ofDays(365);

  private static final int MAX_MAP_CHARS = 12_000;

  private ChannelStates() {}

  /** Removes the oldest entries of {@code map} until it satisfies both limits. */
  public static void evictOldest(ObjectNode map, int maxEntries) {
    while (map.size() > maxEntries || map.toString().length() > MAX_MAP_CHARS) {
      map.remove(map.fieldNames().next());
    }
  }
}
