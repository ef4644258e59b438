package dev.lull.bench.scenario;

import dev.lull.bench.harness.ReportPrinter;
import java.lang.management.ManagementFactory;

/** The heap and thread usage of the whole JVM, including the load generator. */
final class MemoryUsage {
  private MemoryUsage() {}

  static void resetPeakThreadCount() {
    ManagementFactory.getThreadMXBean().resetPeakThreadCount();
  }

  /** Runs the garbage collector first, so that only live objects count. */
  static void printUsage() {
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    ReportPrinter.printLine(
        "  %d MB live in a %d MB heap, at most %d threads",
        (runtime.totalMemory() - runtime.freeMemory()) >> 20,
        runtime.maxMemory() >> 20,
        ManagementFactory.getThreadMXBean().getPeakThreadCount());
  }
}
