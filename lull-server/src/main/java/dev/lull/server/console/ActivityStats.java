package dev.lull.server.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.Observation;
import dev.lull.spi.Observer;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * This node's counters since it started, for the overview page. It holds one {@link Counters} per
 * model and per slot of each {@link TimeRange}, so its size does not depend on traffic.
 * Thread-safe.
 */
public final class ActivityStats implements Observer {
  /** The kinds whose target is a destination or a tool, which may have the name of a model. */
  private static final Set<Observation.Kind> NON_MODEL_KINDS =
      Set.of(Observation.Kind.SEND, Observation.Kind.TOOL_ATTEMPT, Observation.Kind.TOOL_CALL);

  private final LongSupplier clockMs;
  private final Instant startedAt;
  private final Counters totalCounters = new Counters();
  private final Map<String, Counters> countersByModel = new HashMap<>();
  private final Map<TimeRange, TimeSeries> seriesByRange = new EnumMap<>(TimeRange.class);

  public ActivityStats() {
    this(System::currentTimeMillis);
  }

  ActivityStats(LongSupplier clockMs) {
    this.clockMs = clockMs;
    this.startedAt = Instant.ofEpochMilli(clockMs.getAsLong());
    for (TimeRange range : TimeRange.values()) {
      seriesByRange.put(range, new TimeSeries(range));
    }
  }

  @Override
  public synchronized void observe(Observation observation) {
    long nowMs = clockMs.getAsLong();
    totalCounters.addObservation(observation);
    seriesByRange
        .values()
        .forEach(series -> series.getCountersAt(nowMs).addObservation(observation));
    String target = observation.target();
    if (target != null && !NON_MODEL_KINDS.contains(observation.kind())) {
      countersByModel.computeIfAbsent(target, model -> new Counters()).addObservation(observation);
    }
  }

  synchronized ObjectNode toJson(TimeRange range) {
    ObjectNode json = Objects.requireNonNull(seriesByRange.get(range)).toJson(clockMs.getAsLong());
    json.put("started_at", startedAt.toString()).set("total", totalCounters.toJson());
    ObjectNode models = json.putObject("models");
    countersByModel.forEach((name, counters) -> models.set(name, counters.toJson()));
    return json;
  }
}
