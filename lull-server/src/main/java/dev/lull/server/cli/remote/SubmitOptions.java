package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Durations;
import dev.lull.Json;
import dev.lull.server.batch.backfill.ImportTarget;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import dev.lull.view.Run;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of {@code lull runs submit}. */
final class SubmitOptions {
  @Option(
      names = "--version",
      paramLabel = "N",
      description = "A higher one supersedes the subject's open runs. Default: 1")
  private long version = 1;

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "The timeout for the result. Default: 30s")
  private Duration waitTimeout = Duration.ofSeconds(30);

  @Option(
      names = "--priority",
      paramLabel = "PRIORITY",
      description = "${COMPLETION-CANDIDATES}. Default: NORMAL")
  private Run.Priority priority = Run.Priority.NORMAL;

  @Option(names = "--no-notify", description = "Send none of the run's notifications.")
  private boolean suppressesNotifications;

  /** Submits a run of the step or workflow {@code name}, and returns it after the wait. */
  JsonNode submitRun(ApiClient client, String name, String subject, JsonNode input) {
    ImportTarget target = ImportTarget.resolve(client, name);
    ObjectNode body =
        Json.object()
            .put("subject", subject)
            .put("version", version)
            .putPOJO("priority", priority)
            .put("notify", !suppressesNotifications)
            .set("input", input);
    ApiPath path = target.getRunsPath().withParameter("wait", Durations.format(waitTimeout));
    return client.post(path, body, waitTimeout);
  }
}
