package dev.lull.connectors.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/**
 * Extracts the data of each event from a model's response as it arrives. The body may turn out to
 * be JSON, so it keeps only lines that can be a data or error field. Not thread-safe.
 */
final class ServerSentEvents {
  private static final String DATA_FIELD = "data:";

  /** llama.cpp reports a failure in this nonstandard field, and then ends the stream normally. */
  private static final String ERROR_FIELD = "error:";

  private final Consumer<String> onData;
  private ByteArrayOutputStream line = new ByteArrayOutputStream();
  private StringBuilder data = new StringBuilder();
  private boolean isSkippingLine;
  private byte previousByte;

  ServerSentEvents(Consumer<String> onData) {
    this.onData = onData;
  }

  void appendChunk(byte[] chunk) {
    for (byte nextByte : chunk) {
      if (nextByte == '\r' || (nextByte == '\n' && previousByte != '\r')) {
        endLine();
      } else if (nextByte != '\n' && !isSkippingLine) {
        appendByte(nextByte);
      }
      previousByte = nextByte;
    }
  }

  /** Ends the body. The last event needs no blank line after it. */
  void endBody() {
    endLine();
    dispatchEvent();
  }

  /** Returns the size of the incomplete event. */
  int getPendingBytes() {
    return line.size() + data.length();
  }

  private void appendByte(byte nextByte) {
    if (line.size() > 0 || nextByte == DATA_FIELD.charAt(0) || nextByte == ERROR_FIELD.charAt(0)) {
      line.write(nextByte);
    } else {
      // The bytes of a byte order mark are negative, and precede a field.
      isSkippingLine = nextByte >= 0;
    }
  }

  private void endLine() {
    String text = line.toString(UTF_8);
    if (text.startsWith(DATA_FIELD)) {
      data.append(text, DATA_FIELD.length(), text.length()).append('\n');
    } else if (text.startsWith(ERROR_FIELD)) {
      data.append("{\"error\":").append(text, ERROR_FIELD.length(), text.length()).append('}');
    } else if (text.isEmpty() && !isSkippingLine) {
      dispatchEvent();
    }
    // New buffers, so that one large event does not hold memory for the rest of the stream.
    line = new ByteArrayOutputStream();
    isSkippingLine = false;
  }

  private void dispatchEvent() {
    String text = data.toString().strip();
    data = new StringBuilder();
    if (!text.isEmpty()) {
      onData.accept(text);
    }
  }
}
