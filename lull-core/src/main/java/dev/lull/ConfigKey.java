package dev.lull;

import java.util.List;

/**
 * The path to a rejected setting, spelled as in {@code lull.yaml}: {@code bots.support.budget}. The
 * path is relative to the object that rejected the setting, so it is {@code url} when that object
 * has no reference to its model or destination. Immutable.
 */
public final class ConfigKey {
  private final List<String> segments;

  ConfigKey(List<String> segments) {
    this.segments = List.copyOf(segments);
  }

  /** Returns the segments, outermost first. A bot's or step's name is one segment. */
  public List<String> getSegments() {
    return segments;
  }

  @Override
  public String toString() {
    return String.join(".", segments);
  }
}
