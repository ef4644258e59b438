package dev.lull.internal.conversation;

import dev.lull.Bot;
import dev.lull.internal.storage.StoredDocument;

/** The period in which further messages join a burst. */
@StoredDocument
final class DebounceWindow {
  long openedAt;
  long closesAt;

  /** Whether a turn may open before the window closes. True only for a burst's first message. */
  boolean headStart;

  /** Returns a window that opens and closes at {@code time}, until it is extended. */
  static DebounceWindow open(long time) {
    DebounceWindow window = new DebounceWindow();
    window.openedAt = time;
    window.closesAt = time;
    return window;
  }

  /** Postpones the close to one {@code window} from {@code now}, limited by {@code max_wait}. */
  void extend(long now, Bot bot) {
    // max_wait limits extensions only. It never shortens the first message's window.
    long maxWaitMs = Math.max(bot.maxWait().toMillis(), bot.window().toMillis());
    closesAt = Math.min(now + bot.window().toMillis(), openedAt + maxWaitMs);
  }
}
