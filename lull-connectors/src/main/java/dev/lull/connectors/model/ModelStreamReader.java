package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.BodyConsumer;
import dev.lull.view.Outcome;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * Reads one response as server-sent events, and decides whether they form a whole answer. It
 * recognizes them by content, because servers do not reliably obey {@code stream} or set the
 * content type. Not thread-safe.
 */
final class ModelStreamReader implements BodyConsumer {
  private static final String END_MARKER = "[DONE]";
  private static final int MIN_MEASUREMENT_INTERVAL_CHARS = 16 << 10;

  /** Data without these characters, such as {@code ping}, cannot be a piece of an event. */
  private static final Pattern JSON_SYNTAX = Pattern.compile("[{}\"]");

  private final StreamAccumulator accumulator;
  private final FragmentRedactor listener;
  private final ServerSentEvents events = new ServerSentEvents(this::readData);
  private State state = State.UNRECOGNIZED;
  private boolean hasSkippedData;
  private boolean hasEndMarker;
  private long measuredChars;
  private long unmeasuredChars;
  private @Nullable JsonNode error;
  private @Nullable RuntimeException failure;

  ModelStreamReader(StreamAccumulator accumulator, FragmentRedactor listener) {
    this.accumulator = accumulator;
    this.listener = listener;
  }

  @Override
  public void appendChunk(byte[] chunk) {
    if (state != State.FINISHED) {
      events.appendChunk(chunk);
    }
  }

  @Override
  public State getState() {
    return state;
  }

  @Override
  public long getRetainedBytes() {
    return Math.max(measuredChars, listener.getReceivedChars()) + events.getPendingBytes();
  }

  /**
   * Ends the response, and returns the equivalent non-streaming body, which may be partial or have
   * an {@code error}. Returns empty if the response had no events.
   */
  Optional<JsonNode> buildBody() {
    events.endBody();
    if (state == State.UNRECOGNIZED) {
      return Optional.empty();
    }
    ObjectNode body = accumulator.buildBody();
    return Optional.of(error == null ? body : body.set("error", error));
  }

  /** Throws unless the events contained the whole answer. */
  void requireComplete() {
    if (failure != null) {
      throw failure;
    }
    boolean isEnded = hasEndMarker && !hasSkippedData && accumulator.isCompleteAtEndMarker();
    if (!accumulator.isComplete() && !isEnded) {
      throw new UnusableAnswerException(
          Outcome.TRANSIENT,
          "incomplete_stream",
          "the event stream ended before the model had finished");
    }
  }

  private void readData(String data) {
    if (state == State.FINISHED) {
      return;
    }
    hasEndMarker = data.equals(END_MARKER);
    state = hasEndMarker ? State.FINISHED : State.CONSUMING;
    try {
      if (!hasEndMarker) {
        parseEvent(data).ifPresent(this::readEvent);
        updateSize(data.length());
      }
    } catch (RuntimeException e) {
      // This includes an exception of the listener, which interrupts the event's processing.
      failure = e;
      state = State.FINISHED;
    }
  }

  /** Returns empty for malformed data that the answer is whole without. */
  private Optional<JsonNode> parseEvent(String data) {
    try {
      return Optional.of(Json.parse(data));
    } catch (LullException e) {
      hasSkippedData = true;
      if (JSON_SYNTAX.matcher(data).find() && !accumulator.isComplete()) {
        if (!accumulator.repeatsAnswerAtEnd()) {
          throw new UnusableAnswerException(
              Outcome.TRANSIENT, "invalid_json", "an event of the stream is " + e.getMessage());
        }
        listener.stopText();
      }
      return Optional.empty();
    }
  }

  private void readEvent(JsonNode event) {
    error = ProviderError.findInEvent(event).orElse(null);
    if (error == null) {
      accumulator.addEvent(event, listener);
    }
    if (error != null || accumulator.isLastEvent(event)) {
      state = State.FINISHED;
    }
  }

  /** Measures the body only when it may have doubled, so that the total time is linear. */
  private void updateSize(int eventChars) {
    unmeasuredChars += eventChars;
    if (unmeasuredChars > Math.max(measuredChars, MIN_MEASUREMENT_INTERVAL_CHARS)) {
      measuredChars = accumulator.estimateSizeChars();
      unmeasuredChars = 0;
    }
  }
}
