package dev.lull.simulation;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import javax.annotation.Nullable;

/** Schedules a seed's faults, and tracks the active ones. */
final class FaultInjector {
  private final SimulationContext context;
  private final Cluster cluster;
  private final List<FaultInterval> activeIntervals = new ArrayList<>();
  private final int writeFaultPercent;
  private @Nullable Fault faultAfterNextCommit;

  FaultInjector(SimulationContext context, Cluster cluster) {
    this.context = context;
    this.cluster = cluster;
    this.writeFaultPercent = context.random.pickValue(0, 0, 0, 30);
  }

  /** Some seeds have few faults or none, because timing is checked only in fault-free intervals. */
  void scheduleFaults() {
    List<Fault> kinds = context.random.pickSubset(EnumSet.allOf(Fault.class));
    for (int remainingCount = context.random.pickValue(0, 1, 2, 4, 8, 12);
        remainingCount > 0;
        remainingCount--) {
      context.scheduleAtRandomTime(() -> startFault(context.random.pickElement(kinds)));
    }
    // A configuration change matters only to work that is pending, so some seeds have several.
    for (int remainingCount = context.random.pickValue(0, 0, 0, 4);
        remainingCount > 0;
        remainingCount--) {
      context.scheduleAtRandomTime(
          () -> startFault(context.random.pickValue(Fault.REDEPLOY, Fault.RELOAD)));
    }
  }

  private void startFault(Fault fault) {
    if (!fault.isProcessFault()) {
      startInterval(fault);
    } else if (context.random.isOneIn(2)) {
      faultAfterNextCommit = fault;
    } else {
      cluster.injectFault(cluster.pickNode(), fault);
    }
  }

  private void startInterval(Fault fault) {
    boolean isProviderFault = fault == Fault.PROVIDER_DOWN || fault == Fault.PROVIDER_THROTTLED;
    int durationMs =
        isProviderFault ? context.random.nextInt(5000, 25_000) : context.random.nextInt(10, 6000);
    // A database fault may affect a single node, so that the others take over its work.
    Node affectedNode = !isProviderFault && context.random.isOneIn(2) ? cluster.pickNode() : null;
    FaultInterval interval =
        new FaultInterval(fault, affectedNode, context.getTimeMs(), durationMs);
    activeIntervals.add(interval);
    context.trace.addLine(
        affectedNode == null ? "all" : affectedNode, () -> fault + " for " + durationMs + " ms");
    context.scheduleTask(durationMs, () -> activeIntervals.remove(interval));
    if (!isProviderFault) {
      context.history.faultIntervals.add(interval);
    }
  }

  /** Whether the current operation must fail with {@code fault}. */
  boolean shouldInject(Fault fault) {
    for (FaultInterval interval : activeIntervals) {
      boolean affectsCurrentNode =
          interval.node == null || interval.node == cluster.getCurrentNode();
      if (interval.fault == fault
          && affectsCurrentNode
          && context.random.isWithinPercent(fault.probabilityPercent)) {
        context.coverage.increment(fault);
        return true;
      }
    }
    return false;
  }

  /** Called during a commit that starts an attempt of a write. */
  void onWriteStarted() {
    if (context.random.isWithinPercent(writeFaultPercent)) {
      faultAfterNextCommit =
          context.random.pickValue(Fault.CRASH, Fault.FREEZE, Fault.FREEZE, Fault.STOP);
    }
  }

  /**
   * Injects a pending process fault between a commit and its post-commit actions, where recovery is
   * hardest.
   */
  void onCommit() {
    Fault fault = faultAfterNextCommit;
    Node writer = cluster.getCurrentNode();
    faultAfterNextCommit = null;
    if (fault != null && context.isFaultPhase()) {
      context.scheduleTask(context.random.nextInt(0, 2), () -> cluster.injectFault(writer, fault));
    }
  }
}
