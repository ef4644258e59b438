package dev.lull.server.batch.backfill;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Converts each row of a CSV file to an object of strings, keyed by the header. */
final class CsvReader implements RecordReader {
  /** How a spreadsheet saves an id of more than 11 digits. */
  private static final Pattern ROUNDED_ID = Pattern.compile("\\d[.,]\\d+E\\+\\d+");

  private static final Pattern TOTALS_LABEL = Pattern.compile("(?i)(grand |sub)?totals?:?");

  private final LineReader lines;
  private final CsvRowParser parser;
  private final List<String> headerCells;
  private final List<String> columns;
  private final Set<String> repeatedColumns = new HashSet<>();
  private final String subjectColumn;

  /** The number of columns up to the last one that has a name. */
  private final int usedColumnCount;

  /** Reads the header, and tells {@code noticeListener} what it skipped or converted. */
  CsvReader(LineReader lines, String subjectColumn, Consumer<String> noticeListener) {
    CsvHeader header = CsvHeader.read(lines, subjectColumn);
    if (header.getLineNumber() > 1) {
      noticeListener.accept(
          "line " + header.getLineNumber() + " is the header; the lines above it are skipped");
    }
    if (!header.getColumns().equals(header.getCells())) {
      noticeListener.accept(
          "the column names are read in lower case, to match --subject " + subjectColumn);
    }
    this.headerCells = header.getCells();
    this.lines = lines;
    this.parser = new CsvRowParser(header.getDelimiter());
    this.columns = header.getColumns();
    this.subjectColumn = subjectColumn;
    Set<String> names = new HashSet<>();
    int lastNamedIndex = 0;
    for (int index = 0; index < columns.size(); index++) {
      if (!columns.get(index).isEmpty()) {
        lastNamedIndex = index;
        if (!names.add(columns.get(index))) {
          repeatedColumns.add(columns.get(index));
        }
      }
    }
    this.usedColumnCount = lastNamedIndex + 1;
  }

  @Override
  public Optional<InputRecord> readRecord() {
    while (true) {
      long lineNumber = lines.getNextLineNumber();
      String subject = "";
      try {
        List<String> cells = parser.parseRow(lines).orElse(null);
        if (cells == null) {
          return Optional.empty();
        }
        // Concatenated exports repeat the header.
        if (!areBlank(cells)
            && !cells.stream().map(String::strip).collect(toList()).equals(headerCells)) {
          int subjectIndex = columns.indexOf(subjectColumn);
          subject = subjectIndex < cells.size() ? cells.get(subjectIndex).strip() : "";
          checkRow(cells, subject);
          return Optional.of(InputRecord.ofValid(lineNumber, subject, buildInput(cells)));
        }
      } catch (LullException e) {
        return Optional.of(InputRecord.ofInvalid(lineNumber, subject, e.getReason()));
      }
    }
  }

  private void checkRow(List<String> cells, String subject) {
    // An unquoted delimiter shifts the later cells, so a surplus cell is an error even if empty.
    Preconditions.checkArgument(
        cells.size() == columns.size(),
        "expected " + columns.size() + " cells, as in the header, but found " + cells.size());
    Preconditions.checkArgument(
        areBlank(cells.subList(usedColumnCount, cells.size())),
        "there is a value after the last named column, "
            + ErrorMessages.quote(columns.get(usedColumnCount - 1)));
    Preconditions.checkId(subjectColumn, subject);
    Preconditions.checkArgument(
        !ROUNDED_ID.matcher(subject).matches(),
        subjectColumn
            + " "
            + subject
            + " was rounded by a spreadsheet; export that column as text");
    Preconditions.checkArgument(
        !TOTALS_LABEL.matcher(subject).matches()
            || cells.subList(0, usedColumnCount).stream().noneMatch(String::isBlank),
        "this is a row of totals, not a record");
  }

  private ObjectNode buildInput(List<String> cells) {
    ObjectNode input = Json.object();
    for (int index = 0; index < usedColumnCount; index++) {
      String column = columns.get(index);
      String cell = cells.get(index);
      if (repeatedColumns.contains(column)) {
        // Jira, for one, exports a list as columns of the same name, padded with empty cells.
        ArrayNode values = input.withArray(column);
        if (!cell.isEmpty()) {
          values.add(cell);
        }
      } else if (!column.isEmpty()) {
        input.put(column, cell);
      }
    }
    return input;
  }

  private static boolean areBlank(List<String> cells) {
    return cells.stream().allMatch(String::isBlank);
  }
}
