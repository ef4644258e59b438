package dev.lull.server.cli.remote;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text in aligned columns. The last column is not padded, so it can have any width. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  /** Truncates {@code text} to {@code maxCodePoints}, and appends an ellipsis if it was longer. */
  static String truncate(String text, int maxCodePoints) {
    return countCodePoints(text) <= maxCodePoints
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxCodePoints)) + "...";
  }

  TextTable addRow(String... cells) {
    rows.add(
        Stream.of(cells)
            .map(TerminalEscaper::escapeLine)
            .collect(Collectors.toCollection(ArrayList::new)));
    return this;
  }

  /** Removes each column that has only a header. */
  TextTable removeEmptyColumns() {
    for (int column = rows.get(0).size() - 1; column >= 0; column--) {
      int index = column;
      if (rows.stream().skip(1).allMatch(row -> row.get(index).isEmpty())) {
        rows.forEach(row -> row.remove(index));
      }
    }
    return this;
  }

  List<String> formatLines() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], countCodePoints(row.get(column)));
      }
    }
    return rows.stream().map(row -> formatRow(row, widths)).collect(toList());
  }

  private static String formatRow(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size() - 1; column++) {
      String cell = row.get(column);
      line.append(cell).append(" ".repeat(widths[column] - countCodePoints(cell) + 2));
    }
    return line.append(row.get(row.size() - 1)).toString().stripTrailing();
  }

  private static int countCodePoints(String text) {
    return text.codePointCount(0, text.length());
  }
}
