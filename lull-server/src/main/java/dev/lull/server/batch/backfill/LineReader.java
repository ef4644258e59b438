package dev.lull.server.batch.backfill;

import dev.lull.Limits;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import javax.annotation.Nullable;

/** Reads numbered lines in bounded memory, and can return to an earlier line. */
final class LineReader {
  /** No longer record fits in a request. */
  static final int MAX_RECORD_CHARS = Limits.BODY_BYTES;

  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private final Reader reader;
  private final Deque<String> unreadLines = new ArrayDeque<>();
  private boolean followsCarriageReturn;
  private long nextLineNumber = 1;

  /** {@code reader} should be buffered. */
  LineReader(Reader reader) {
    this.reader = reader;
  }

  long getNextLineNumber() {
    return nextLineNumber;
  }

  /**
   * Returns the next line without its LF, CRLF or CR, or null at the end. A line that exceeds
   * {@link #MAX_RECORD_CHARS} is truncated to one character more.
   */
  @Nullable
  String readLine() {
    String line = unreadLines.isEmpty() ? readNewLine() : unreadLines.pop();
    if (line != null) {
      nextLineNumber++;
    }
    return line;
  }

  /** Returns to the first of {@code lines}, which must be the last ones read. */
  void unreadLines(List<String> lines) {
    for (int index = lines.size() - 1; index >= 0; index--) {
      unreadLines.push(lines.get(index));
    }
    nextLineNumber -= lines.size();
  }

  private @Nullable String readNewLine() {
    int character = readCharacter();
    if (followsCarriageReturn && character == '\n') {
      character = readCharacter();
    }
    // Concatenated exports have a byte order mark on later lines too.
    if (character == BYTE_ORDER_MARK) {
      character = readCharacter();
    }
    if (character < 0) {
      return null;
    }
    StringBuilder line = new StringBuilder();
    for (; character >= 0 && character != '\n' && character != '\r'; character = readCharacter()) {
      if (line.length() <= MAX_RECORD_CHARS) {
        line.append((char) character);
      }
    }
    followsCarriageReturn = character == '\r';
    return line.toString();
  }

  private int readCharacter() {
    try {
      return reader.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
