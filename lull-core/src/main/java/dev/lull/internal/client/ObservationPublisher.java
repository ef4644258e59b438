package dev.lull.internal.client;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Lull;
import dev.lull.internal.execution.PostCommitActions;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.spi.Observation;
import dev.lull.spi.Observer;
import dev.lull.view.Outcome;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes observations to the log and to the application's observers, on its own thread. */
final class ObservationPublisher {
  private static final Logger LOG = LoggerFactory.getLogger(Lull.class);
  private static final int MAX_QUEUED = 100_000;

  private final List<Observer> observers;
  private final Executor executor;
  private final AtomicInteger queuedCount = new AtomicInteger();

  ObservationPublisher(List<Observer> observers, RuntimeEnvironment environment) {
    this.observers = List.copyOf(observers);
    this.executor = environment.getExtensionExecutor("observers");
  }

  void onCommit(PostCommitActions actions) {
    List<Observation> batch = actions.getObservations();
    boolean hasRecipient =
        !observers.isEmpty()
            || LOG.isDebugEnabled()
            || batch.stream().anyMatch(ObservationPublisher::isFailure);
    if (hasRecipient && !batch.isEmpty() && queuedCount.get() < MAX_QUEUED) {
      queuedCount.addAndGet(batch.size());
      executor.execute(() -> batch.forEach(this::publish));
    }
  }

  private void publish(Observation observation) {
    queuedCount.decrementAndGet();
    logObservation(observation);
    for (Observer observer : observers) {
      try {
        observer.observe(observation);
      } catch (RuntimeException e) {
        LOG.warn("An observer failed", e);
      }
    }
  }

  private static boolean isFailure(Observation observation) {
    switch (observation.kind()) {
      case ATTEMPT:
      case TOOL_ATTEMPT:
      case SEND:
        return observation.outcome() != Outcome.OK && observation.outcome() != Outcome.CANCELLED;
      case LATE_RESPONSE:
      case FALLBACK:
      case DEAD_LETTER:
        return true;
      default:
        return false;
    }
  }

  /** Logs only ids and outcomes, since a provider's error may quote user text. */
  private static void logObservation(Observation observation) {
    if (observation.kind() == Observation.Kind.DEAD_LETTER) {
      LOG.warn("{}", formatObservation(observation));
    } else if (isFailure(observation)) {
      LOG.info("{}", formatObservation(observation));
    } else if (LOG.isDebugEnabled()) {
      LOG.debug("{}", formatObservation(observation));
    }
  }

  private static String formatObservation(Observation observation) {
    boolean isLate = observation.kind() == Observation.Kind.LATE_RESPONSE;
    // A conversation's id is caller input, so it is quoted to prevent log injection.
    String ref = TextNode.valueOf(observation.ref()).toString();
    return (isLate ? "LATE_RESPONSE_IGNORED" : observation.kind())
        + (" flow=" + observation.flow() + " ref=" + ref)
        + (observation.target() == null ? "" : " target=" + observation.target())
        + (observation.outcome() == null ? "" : " outcome=" + observation.outcome());
  }
}
