package dev.lull.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Lull;
import dev.lull.connectors.internal.http.Hmac;
import dev.lull.spi.SharedState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * The live nodes, in the database. A configuration's hash is keyed with a random value that is also
 * stored there, so that a reader of the hash cannot test guesses of a secret. Thread-safe.
 */
public final class NodeRegistry {
  /** A node without a heartbeat for this long is no longer listed. */
  static final Duration NODE_TIMEOUT = Duration.ofMinutes(1);

  /** Hashes stay comparable across a downtime of this length. */
  private static final Duration STATE_LIFETIME = Duration.ofDays(365);

  private static final int HASH_CHARS = 12;
  private static final String HASH_KEY = "hash_key";
  private static final String NODES = "nodes";

  private final SharedState state;
  private final Clock clock;

  public NodeRegistry(Lull lull, Clock clock) {
    this.state = lull.sharedState("server-nodes");
    this.clock = clock;
  }

  /** Lists the live nodes by name. */
  public CompletableFuture<List<NodeStatus>> listNodes() {
    return state
        .get()
        .thenApply(
            json ->
                StreamSupport.stream(json.path(NODES).spliterator(), false)
                    .filter(this::isLive)
                    .map(NodeStatus::fromJson)
                    .sorted(Comparator.comparing(NodeStatus::getName))
                    .collect(Collectors.toList()));
  }

  /** Reads {@code fingerprint} in the transaction, so a delayed update writes no stale hash. */
  CompletableFuture<?> publishNode(String nodeId, String name, Supplier<String> fingerprint) {
    String newHashKey = UUID.randomUUID().toString();
    Instant now = clock.instant().truncatedTo(SECONDS);
    return state.update(
        STATE_LIFETIME,
        json -> {
          String hashKey = json.path(HASH_KEY).asText(newHashKey);
          String hash = new Hmac(hashKey).signToHex("", fingerprint.get().getBytes(UTF_8));
          ObjectNode nodes = json.put(HASH_KEY, hashKey).with(NODES);
          removeExpiredNodes(nodes);
          nodes.set(nodeId, NodeStatus.of(name, hash.substring(0, HASH_CHARS), now).toJson());
          return json;
        });
  }

  CompletableFuture<?> removeNode(String nodeId) {
    return state.update(
        STATE_LIFETIME,
        json -> {
          json.with(NODES).remove(nodeId);
          return json;
        });
  }

  private void removeExpiredNodes(Iterable<JsonNode> nodes) {
    for (Iterator<JsonNode> iterator = nodes.iterator(); iterator.hasNext(); ) {
      if (!isLive(iterator.next())) {
        iterator.remove();
      }
    }
  }

  private boolean isLive(JsonNode node) {
    return NodeStatus.fromJson(node).getSeenAt().plus(NODE_TIMEOUT).isAfter(clock.instant());
  }
}
