package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Selects dead letters by id, by filter, or all of them. */
final class DeadLetterSelection {
  /** Small, because each dead letter includes its input. */
  private static final int PAGE_SIZE = 100;

  @Parameters(paramLabel = "ID", description = "Dead letter ids.")
  private List<String> explicitIds = new ArrayList<>();

  @Option(names = "--all", description = "Every open dead letter.")
  private boolean all;

  @Mixin private ListFilter filter = new ListFilter();

  boolean isBulk() {
    return all || filter.isPresent();
  }

  /** Returns whether exactly one of the two modes, by id or in bulk, was selected. */
  boolean isValid() {
    return explicitIds.isEmpty() == isBulk();
  }

  /**
   * Returns the ids, in bulk mode oldest first. Reads all pages up front, so that work which fails
   * again is not redriven twice.
   */
  List<String> findIds(ApiClient client) {
    if (!isBulk()) {
      return explicitIds;
    }
    ApiPath listPath =
        filter.applyTo(ApiPath.of("/v1/dead-letters")).withParameter("limit", PAGE_SIZE);
    List<String> ids = new ArrayList<>();
    String cursor = null;
    do {
      JsonNode page = client.get(listPath.withParameter("after", cursor));
      page.path("items").forEach(deadLetter -> ids.add(deadLetter.path("id").asText()));
      cursor = page.path("next").textValue();
    } while (cursor != null);
    Collections.reverse(ids);
    return ids;
  }
}
