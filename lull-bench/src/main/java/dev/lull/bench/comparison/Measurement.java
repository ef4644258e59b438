package dev.lull.bench.comparison;

import com.google.auto.value.AutoValue;
import dev.lull.bench.harness.ReportPrinter;

/** The result of one round. */
@AutoValue
abstract class Measurement {
  static Measurement of(double value, String format, Object... values) {
    return new AutoValue_Measurement(value, ReportPrinter.format(format, values));
  }

  abstract double getValue();

  /** The formatted value, with its unit and details. */
  abstract String getText();
}
