package dev.lull.bench.harness;

import java.util.Locale;

/** Prints the report to standard output, independently of the default locale. */
public final class ReportPrinter {
  private ReportPrinter() {}

  public static void printLine(String format, Object... values) {
    System.out.println(format(format, values).stripTrailing());
  }

  /** Returns the name of a row on the command line and in the report. */
  public static String getRowName(Enum<?> row) {
    return row.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
