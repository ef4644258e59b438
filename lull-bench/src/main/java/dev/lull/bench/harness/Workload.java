package dev.lull.bench.harness;

/** A started engine that executes one type of operation. */
public interface Workload extends AutoCloseable {
  /** Starts the turn or run with this id, without blocking. */
  PendingOperation startOperation(String id);

  /** Waits for the writes that follow the last result. */
  default void drain() {}

  /** Throws unless exactly {@code expectedCount} correct results are stored under the id prefix. */
  void verifyResults(String prefix, int expectedCount);

  /** Returns text to print beside the measurement, or an empty string. */
  default String getRemark() {
    return "";
  }

  @Override
  void close();
}
