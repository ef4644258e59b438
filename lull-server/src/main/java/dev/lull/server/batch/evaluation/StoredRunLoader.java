package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import dev.lull.view.Run;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the runs to replay from a server. It sends only GET requests. */
final class StoredRunLoader {
  /** The statuses in which the models have finished. */
  private static final List<Run.Status> STATUSES =
      List.of(
          Run.Status.SUCCEEDED,
          Run.Status.AWAITING_HUMAN_REVIEW,
          Run.Status.REJECTED,
          Run.Status.DEAD);

  private StoredRunLoader() {}

  /** Returns up to {@code maxCount} runs of {@code step}, the most recently changed first. */
  static List<RunSample> loadLatestRuns(ApiClient client, String step, int maxCount) {
    // A run that changes its status between two requests is listed twice.
    Map<String, RunSample> runsById = new LinkedHashMap<>();
    for (Run.Status status : STATUSES) {
      ApiPath path =
          ApiPath.of("/v1/runs").withParameter("step", step).withParameter("status", status);
      int remainingCount = maxCount;
      String cursor = null;
      do {
        JsonNode page =
            client.get(
                path.withParameter("limit", Math.min(remainingCount, Limits.PAGE_ITEMS))
                    .withParameter("after", cursor));
        page.path("items")
            .forEach(run -> runsById.put(run.path("id").asText(), new RunSample(run)));
        remainingCount -= page.path("items").size();
        cursor = page.path("next").textValue();
      } while (cursor != null && remainingCount > 0);
    }
    return runsById.values().stream()
        .sorted(Comparator.comparing(RunSample::getUpdateTime).reversed())
        .limit(maxCount)
        .collect(toList());
  }
}
