package dev.lull.connectors.internal.mcp;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Parses one {@code text/event-stream} body as it arrives. Not thread-safe. */
final class EventStreamParser {
  /** An id is sent back in a header. */
  static final Pattern VALID_ID = Pattern.compile("[ -~]{1,1024}");

  private static final Pattern VALID_RETRY = Pattern.compile("\\d{1,9}");
  private static final long MIN_RETRY_MS = 100;

  // The HTTP client limits the whole body, and thereby each line.
  private final LineSplitter lines = new LineSplitter(Integer.MAX_VALUE, this::readLine, () -> {});
  private final Consumer<String> onData;
  private final StringBuilder data = new StringBuilder();
  private @Nullable String eventId;
  private @Nullable String lastEventId;
  private Duration retryDelay = Duration.ofSeconds(1);

  EventStreamParser(Consumer<String> onData) {
    this.onData = onData;
  }

  /** Returns a parser for the body that resumes this one, without its incomplete event. */
  EventStreamParser createContinuation() {
    EventStreamParser continuation = new EventStreamParser(onData);
    continuation.lastEventId = lastEventId;
    continuation.retryDelay = retryDelay;
    return continuation;
  }

  void appendChunk(byte[] chunk) {
    lines.appendChunk(chunk, chunk.length);
  }

  /** Returns the id after which the stream can be resumed, or null if it cannot be. */
  @Nullable
  String getLastEventId() {
    return lastEventId;
  }

  /** Returns the delay before resuming. */
  Duration getRetryDelay() {
    return retryDelay;
  }

  private void readLine(String line) {
    String[] nameAndValue = line.split(": ?", 2);
    String name = nameAndValue[0];
    String value = nameAndValue.length == 2 ? nameAndValue[1] : "";
    if (line.isEmpty()) {
      dispatchEvent();
    } else if (name.equals("data")) {
      data.append(value).append('\n');
    } else if (name.equals("id") && VALID_ID.matcher(value).matches()) {
      eventId = value;
    } else if (name.equals("retry") && VALID_RETRY.matcher(value).matches()) {
      retryDelay = Duration.ofMillis(Math.max(MIN_RETRY_MS, Long.parseLong(value)));
    }
  }

  private void dispatchEvent() {
    if (eventId != null) {
      lastEventId = eventId;
    }
    String text = data.toString().strip();
    data.setLength(0);
    if (!text.isEmpty()) {
      onData.accept(text);
    }
  }
}
