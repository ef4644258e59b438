package dev.lull.server.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.value.AutoValue;
import dev.lull.Json;
import java.time.Instant;

/** What one node last published about itself. */
@AutoValue
public abstract class NodeStatus {
  NodeStatus() {}

  static NodeStatus of(String name, String configHash, Instant seenAt) {
    return new AutoValue_NodeStatus(name, configHash, seenAt);
  }

  static NodeStatus fromJson(JsonNode json) {
    return of(
        json.path("name").asText(),
        json.path("config_hash").asText(),
        Instant.parse(json.path("seen_at").asText()));
  }

  /** The host name and port. */
  public abstract String getName();

  public abstract String getConfigHash();

  /** The time of the last heartbeat, on the node's own clock. */
  public abstract Instant getSeenAt();

  public ObjectNode toJson() {
    return Json.object()
        .put("name", getName())
        .put("config_hash", getConfigHash())
        .put("seen_at", getSeenAt().toString());
  }
}
