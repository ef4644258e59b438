package dev.lull.server.batch.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import java.util.ArrayList;
import java.util.List;

/** The step or workflow to which records are submitted. */
@AutoValue
public abstract class ImportTarget {
  ImportTarget() {}

  /**
   * Finds {@code name} in the server's catalog. The prefix {@code step:} or {@code workflow:}
   * selects between a step and a workflow of the same name.
   *
   * @throws LullException unless exactly one matches
   */
  public static ImportTarget resolve(ApiClient client, String name) {
    List<ImportTarget> matches = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (String kind : List.of("step", "workflow")) {
      for (JsonNode item : client.get(ApiPath.of("/v1/%s", kind + "s")).path("items")) {
        String itemName = item.path("name").asText();
        names.add(itemName);
        if (name.equals(itemName) || name.equals(kind + ":" + itemName)) {
          matches.add(
              new AutoValue_ImportTarget(kind, itemName, item.path("has_effects").asBoolean(true)));
        }
      }
    }
    Preconditions.checkArgument(
        !matches.isEmpty(),
        "there is no step or workflow named "
            + ErrorMessages.quote(name)
            + ErrorMessages.formatSuggestion(name, names));
    Preconditions.checkArgument(
        matches.size() == 1,
        String.format(
            "a step and a workflow are named %1$s: pass step:%1$s or workflow:%1$s", name));
    return matches.get(0);
  }

  /** Either "step" or "workflow". */
  public abstract String getKind();

  public abstract String getName();

  /** Whether a run can execute a write or a {@code send}. */
  public abstract boolean isEffectful();

  public ApiPath getRunsPath() {
    return ApiPath.of("/v1/%s/%s/runs", getKind() + "s", getName());
  }
}
