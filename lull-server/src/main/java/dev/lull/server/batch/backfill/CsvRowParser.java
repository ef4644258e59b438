package dev.lull.server.batch.backfill;

import dev.lull.LullException;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Splits lines into rows of cells. {@link CSVParser} cannot continue after a syntax error, so each
 * row has its own parser, which is given only the lines that it requests.
 */
final class CsvRowParser {
  private final CSVFormat format;

  CsvRowParser(char delimiter) {
    this.format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(true)
            .setIgnoreEmptyLines(false)
            .build();
  }

  /**
   * Returns the cells of the next row, or empty at the end of {@code lines}.
   *
   * @throws LullException if the row is malformed. Only its first line is then consumed, since an
   *     unclosed quote would otherwise hide the following rows.
   */
  Optional<List<String>> parseRow(LineReader lines) {
    RowSource source = new RowSource(lines);
    try (CSVParser parser = format.parse(source)) {
      return parser.stream().findFirst().map(CSVRecord::toList);
    } catch (IOException | IllegalStateException syntaxError) {
      // Commons CSV wraps its IOException. A read failure is an UncheckedIOException.
      lines.unreadLines(source.rowLines.subList(1, source.rowLines.size()));
      throw LullException.invalid(
          source.isTooLong()
              ? "the row is longer than "
                  + LineReader.MAX_RECORD_CHARS
                  + " characters, or has an unclosed quote"
              : "a quoted cell is not closed, or contains a quote that is not doubled");
    }
  }

  /** Provides at most one line for each read, and retains the lines. */
  private static final class RowSource extends Reader {
    private final LineReader lines;
    private final List<String> rowLines = new ArrayList<>();
    private CharBuffer currentLine = CharBuffer.allocate(0);
    private long charCount;

    RowSource(LineReader lines) {
      this.lines = lines;
    }

    boolean isTooLong() {
      return charCount > LineReader.MAX_RECORD_CHARS;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (!currentLine.hasRemaining()) {
        String line = lines.readLine();
        if (line == null) {
          return -1;
        }
        rowLines.add(line);
        currentLine = CharBuffer.wrap(line + "\n");
        charCount += currentLine.length();
      }
      if (isTooLong()) {
        throw new IOException("the row exceeds MAX_RECORD_CHARS");
      }
      int count = Math.min(length, currentLine.remaining());
      currentLine.get(buffer, offset, count);
      return count;
    }

    @Override
    public void close() {}
  }
}
