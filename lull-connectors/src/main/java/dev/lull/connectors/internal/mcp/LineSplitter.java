package dev.lull.connectors.internal.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Splits chunks of UTF-8 into lines that end with LF, CR or CRLF. Not thread-safe. */
final class LineSplitter {
  private final int maxLineBytes;
  private final Consumer<String> onLine;
  private final Runnable onOversizedLine;
  private ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long lineBytes;
  private byte previousByte;

  /** A line above {@code maxLineBytes} is discarded, and runs {@code onOversizedLine} once. */
  LineSplitter(int maxLineBytes, Consumer<String> onLine, Runnable onOversizedLine) {
    this.maxLineBytes = maxLineBytes;
    this.onLine = onLine;
    this.onOversizedLine = onOversizedLine;
  }

  void appendChunk(byte[] chunk, int length) {
    for (int index = 0; index < length; index++) {
      byte nextByte = chunk[index];
      if (nextByte == '\r' || (nextByte == '\n' && previousByte != '\r')) {
        endLine();
      } else if (nextByte != '\n') {
        appendByte(nextByte);
      }
      previousByte = nextByte;
    }
  }

  /** Reads {@code input} to its end, which also ends the last line. */
  void readStream(InputStream input) throws IOException {
    byte[] buffer = new byte[8192];
    for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
      appendChunk(buffer, length);
    }
    endLine();
  }

  private void appendByte(byte nextByte) {
    if (++lineBytes <= maxLineBytes) {
      line.write(nextByte);
    } else if (lineBytes == maxLineBytes + 1L) {
      onOversizedLine.run();
    }
  }

  private void endLine() {
    if (lineBytes <= maxLineBytes) {
      onLine.accept(line.toString(UTF_8));
    }
    line = new ByteArrayOutputStream();
    lineBytes = 0;
  }
}
