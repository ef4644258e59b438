package dev.lull.bench.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A thread-safe collection of measured values. It retains every value. */
public final class Samples {
  private final List<Double> values = new ArrayList<>();

  public synchronized void add(double value) {
    values.add(value);
  }

  public synchronized void clear() {
    values.clear();
  }

  public double getMedian() {
    return getQuantile(0.5);
  }

  /** Returns the quantile, interpolated linearly. {@code fraction} is between 0 and 1. */
  public synchronized double getQuantile(double fraction) {
    Collections.sort(values);
    double rank = fraction * (values.size() - 1);
    double lower = values.get((int) Math.floor(rank));
    double upper = values.get((int) Math.ceil(rank));
    return lower + (upper - lower) * (rank - Math.floor(rank));
  }
}
