package dev.lull.micrometer;

import dev.lull.spi.Observation;
import dev.lull.spi.Observer;
import dev.lull.view.Usage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.LongStream;
import javax.annotation.Nullable;

/**
 * Records a node's observations as Micrometer counters and timers. Register it with {@link
 * dev.lull.LullBuilder#observer}. This class is thread-safe.
 *
 * <p>The tags are {@code flow}, {@code target} and {@code outcome}. Their values come from the
 * configuration or from an enum, so the number of time series does not depend on traffic.
 */
public final class MetricsObserver implements Observer {
  /** Each bucket adds one time series per tag combination, so there are few. */
  private static final Duration[] HISTOGRAM_BUCKETS =
      LongStream.of(100, 250, 500, 1000, 2500, 5000, 10_000, 20_000, 30_000, 60_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** The target of a call whose tool the model invented. It is not a valid tool name. */
  private static final String UNKNOWN_TOOL = "(unknown)";

  private final MeterRegistry registry;

  /**
   * Creates the observer.
   *
   * @param registry the registry in which each meter is registered on first use
   */
  public MetricsObserver(MeterRegistry registry) {
    this.registry = registry;
  }

  @Override
  public void observe(Observation observation) {
    Tags tags = getTags(observation);
    switch (observation.kind()) {
      case MESSAGE:
        getCounter("lull.messages", "New messages from users", tags).increment();
        break;
      case REPEAT:
        getCounter("lull.repeats", "Duplicate messages and runs", tags).increment();
        break;
      case RUN_ACCEPTED:
        getCounter("lull.runs.accepted", "New runs", tags).increment();
        break;
      case ATTEMPT:
        recordDuration("lull.attempts", "Calls to models", tags, observation.duration());
        recordUsage(observation);
        break;
      case LATE_RESPONSE:
        getCounter("lull.late.responses", "Responses ignored because they arrived too late", tags)
            .increment();
        recordUsage(observation);
        break;
      case LATE_RESPONSE_USED:
        getCounter("lull.late.responses.used", "Responses accepted after their timeout", tags)
            .increment();
        recordUsage(observation);
        break;
      case FALLBACK:
        getCounter("lull.fallbacks", "Outputs of fallback rules", tags).increment();
        break;
      case TURN:
        recordDuration(
            "lull.turns", "Turns, from their last message", tags, observation.duration());
        getCounter("lull.turn.messages", "Messages that turns covered", tags)
            .increment(observation.count());
        break;
      case RUN:
        recordDuration("lull.runs", "Runs, from acceptance", tags, observation.duration());
        break;
      case SEND:
        recordDuration(
            "lull.sends", "Sends of replies and notifications", tags, observation.duration());
        break;
      case TOOL_ATTEMPT:
        recordDuration("lull.tool.attempts", "Requests to tools", tags, observation.duration());
        break;
      case TOOL_CALL:
        // Prometheus needs the same tags on every series of a meter.
        String tool = Objects.requireNonNullElse(observation.target(), UNKNOWN_TOOL);
        getCounter(
                "lull.tool.calls",
                "Tool calls that settled or need a person",
                tags.and("target", tool))
            .increment();
        break;
      case DEAD_LETTER:
        getCounter("lull.dead.letters", "Dead letters created", tags).increment();
        break;
    }
  }

  /** A call is billed regardless of its outcome, so these counters have no outcome tag. */
  private void recordUsage(Observation observation) {
    Tags tags = getSourceTags(observation);
    Usage usage = observation.usage();
    if (usage != null) {
      getCounter("lull.tokens.input", "Tokens sent to models", tags).increment(usage.inputTokens());
      getCounter("lull.tokens.output", "Tokens from models", tags).increment(usage.outputTokens());
    }
    BigDecimal cost = observation.cost();
    if (cost != null) {
      getCounter("lull.cost", "Cost of input and output tokens", tags)
          .increment(cost.doubleValue());
    }
  }

  private Counter getCounter(String name, String description, Tags tags) {
    return Counter.builder(name).description(description).tags(tags).register(registry);
  }

  private void recordDuration(
      String name, String description, Tags tags, @Nullable Duration duration) {
    Timer.builder(name)
        .description(description)
        .tags(tags)
        .serviceLevelObjectives(HISTOGRAM_BUCKETS)
        .register(registry)
        .record(duration == null ? Duration.ZERO : duration);
  }

  private static Tags getTags(Observation observation) {
    Enum<?> outcome = observation.outcome();
    Tags sourceTags = getSourceTags(observation);
    return outcome == null
        ? sourceTags
        : sourceTags.and("outcome", outcome.name().toLowerCase(Locale.ROOT));
  }

  private static Tags getSourceTags(Observation observation) {
    String target = observation.target();
    Tags flow = Tags.of("flow", observation.flow());
    return target == null ? flow : flow.and("target", target);
  }
}
