package dev.lull.internal.execution;

import dev.lull.internal.storage.StoredDocument;

/** The users' messages between two events of a conversation, both included. */
@StoredDocument
public final class EventRange {
  private long firstEventId;
  private long lastEventId;
  private long chars;

  /**
   * @param chars the approximate size of the messages
   */
  public static EventRange of(long firstEventId, long lastEventId, long chars) {
    EventRange range = new EventRange();
    range.firstEventId = firstEventId;
    range.lastEventId = lastEventId;
    range.chars = chars;
    return range;
  }

  public long getFirstEventId() {
    return firstEventId;
  }

  public long getLastEventId() {
    return lastEventId;
  }

  public long getChars() {
    return chars;
  }

  /** Whether the event with this id lies in the range. */
  public boolean contains(long eventId) {
    return firstEventId <= eventId && eventId <= lastEventId;
  }
}
