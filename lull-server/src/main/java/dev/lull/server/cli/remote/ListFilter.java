package dev.lull.server.cli.remote;

import dev.lull.Durations;
import dev.lull.LullException;
import dev.lull.server.client.ApiPath;
import java.time.Instant;
import javax.annotation.Nullable;
import picocli.CommandLine.Option;

/** The options that filter dead letters and tool calls. */
final class ListFilter {
  @Option(names = "--step", paramLabel = "NAME", description = "Filter by step.")
  private @Nullable String step;

  @Option(names = "--workflow", paramLabel = "NAME", description = "Filter by workflow.")
  private @Nullable String workflow;

  @Option(names = "--bot", paramLabel = "NAME", description = "Filter by bot.")
  private @Nullable String bot;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Filter by earliest timestamp (2022-07-01T10:00:00Z) or maximum age (2h).")
  private @Nullable String since;

  boolean isPresent() {
    return step != null || workflow != null || bot != null || since != null;
  }

  ApiPath applyTo(ApiPath listPath) {
    return listPath
        .withParameter("step", step)
        .withParameter("workflow", workflow)
        .withParameter("bot", bot)
        .withParameter("since", since == null ? null : resolveTimestamp(since));
  }

  /** Converts a duration to a timestamp. Returns other input unchanged, for the server to parse. */
  static String resolveTimestamp(String timeOrDuration) {
    try {
      return Instant.now().minus(Durations.parse(timeOrDuration)).toString();
    } catch (LullException notADuration) {
      return timeOrDuration;
    }
  }
}
