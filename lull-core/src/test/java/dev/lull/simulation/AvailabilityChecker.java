package dev.lull.simulation;

/** Checks that a request is refused or unanswered only during a fault, which a reload is not. */
final class AvailabilityChecker extends InvariantChecker {
  AvailabilityChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.AVAILABILITY, context, scenario);
  }

  @Override
  void check() {
    for (Request request : history.requests) {
      long endedAt = Math.max(request.sentAt, request.respondedAt) + MAX_COMMIT_LAG_MS;
      assertHolds(
          !request.isInDoubt()
              || !history.corruptionTimes.isEmpty()
              || findFaultIntervals(request.sentAt, endedAt).findAny().isPresent(),
          "%s at %s was unavailable without a fault",
          request,
          Trace.formatTime(request.sentAt));
    }
  }
}
