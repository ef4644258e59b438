package dev.lull.server.batch.backfill;

import static java.util.stream.Collectors.toList;

import com.google.auto.value.AutoValue;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import java.io.StringReader;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The delimiter and column names of a CSV file. */
@AutoValue
abstract class CsvHeader {
  private static final String DELIMITERS = ",;\t|";

  /** Exports have a title, export details or Excel's {@code sep=} line above the header. */
  private static final int MAX_LINE_NUMBER = 20;

  /**
   * Consumes lines through the header, which is the first line with a cell equal to {@code
   * subjectColumn}, as written or else in lower case.
   *
   * @throws LullException if there is none, or it repeats {@code subjectColumn}
   */
  static CsvHeader read(LineReader lines, String subjectColumn) {
    Set<String> cells = new LinkedHashSet<>();
    while (lines.getNextLineNumber() <= MAX_LINE_NUMBER) {
      long lineNumber = lines.getNextLineNumber();
      String line = lines.readLine();
      if (line == null) {
        break;
      }
      List<CsvHeader> candidates =
          DELIMITERS
              .chars()
              .mapToObj(delimiter -> parse(lineNumber, line, (char) delimiter))
              .collect(toList());
      Optional<CsvHeader> header =
          candidates.stream()
              .map(
                  candidate ->
                      candidate.getColumns().contains(subjectColumn)
                          ? candidate
                          : candidate.toLowerCase())
              .filter(candidate -> candidate.getColumns().contains(subjectColumn))
              .max(Comparator.comparingInt(candidate -> candidate.getColumns().size()));
      if (header.isPresent()) {
        Preconditions.checkArgument(
            Collections.frequency(header.get().getColumns(), subjectColumn) == 1,
            "line "
                + lineNumber
                + " has several columns named "
                + ErrorMessages.quote(subjectColumn));
        return header.get();
      }
      candidates.forEach(candidate -> cells.addAll(candidate.getColumns()));
    }
    throw LullException.invalid(
        cells.isEmpty()
            ? "the file is empty"
            : String.format(
                "no header in the first %d lines has a column %s%s",
                MAX_LINE_NUMBER,
                ErrorMessages.quote(subjectColumn),
                ErrorMessages.formatSuggestion(subjectColumn, cells)));
  }

  /** The result has no columns if {@code line} is malformed with this delimiter. */
  private static CsvHeader parse(long lineNumber, String line, char delimiter) {
    List<String> cells;
    try {
      cells =
          new CsvRowParser(delimiter)
              .parseRow(new LineReader(new StringReader(line)))
              .orElse(List.of());
    } catch (LullException malformed) {
      cells = List.of();
    }
    List<String> columns = cells.stream().map(String::strip).collect(toList());
    return new AutoValue_CsvHeader(lineNumber, delimiter, columns, columns);
  }

  private CsvHeader toLowerCase() {
    List<String> columns =
        getCells().stream().map(cell -> cell.toLowerCase(Locale.ROOT)).collect(toList());
    return new AutoValue_CsvHeader(getLineNumber(), getDelimiter(), getCells(), columns);
  }

  abstract long getLineNumber();

  abstract char getDelimiter();

  /** The names as written. */
  abstract List<String> getCells();

  /** The keys of the input. A name can be empty or repeated. */
  abstract List<String> getColumns();
}
