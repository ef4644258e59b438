package dev.lull.server.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lull.internal.util.Exceptions;
import io.vertx.core.Vertx;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this node in the {@link NodeRegistry}. The next heartbeat repeats a failed update. */
public final class NodeHeartbeat implements AutoCloseable {
  private static final Duration INTERVAL = NodeRegistry.NODE_TIMEOUT.dividedBy(4);

  /** A database outage must not delay a reload or a shutdown for longer. */
  private static final Duration UPDATE_TIMEOUT = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(NodeHeartbeat.class);

  /** Random, because containers can have equal host names and ports. */
  private final String nodeId = UUID.randomUUID().toString().substring(0, 8);

  private final NodeRegistry registry;
  private final Vertx vertx;
  private final String nodeName;
  private final long timerId;
  private volatile String fingerprint;

  /** Publishes the node that listens on {@code port}, with its configuration's fingerprint. */
  public NodeHeartbeat(NodeRegistry registry, Vertx vertx, int port, String fingerprint) {
    this.registry = registry;
    this.vertx = vertx;
    this.fingerprint = fingerprint;
    // "pid@host", which is available even if the host name does not resolve.
    String processName = ManagementFactory.getRuntimeMXBean().getName();
    this.nodeName = processName.substring(processName.indexOf('@') + 1) + ":" + port;
    publishNode().join();
    this.timerId = vertx.setPeriodic(INTERVAL.toMillis(), id -> publishNode());
  }

  public String getNodeName() {
    return nodeName;
  }

  /** Publishes a new configuration, and blocks until it is stored or the update has failed. */
  public void setFingerprint(String newFingerprint) {
    fingerprint = newFingerprint;
    publishNode().join();
  }

  @Override
  public void close() {
    vertx.cancelTimer(timerId);
    logFailure(registry.removeNode(nodeId)).join();
  }

  private CompletableFuture<?> publishNode() {
    return logFailure(registry.publishNode(nodeId, nodeName, () -> fingerprint));
  }

  private static CompletableFuture<?> logFailure(CompletableFuture<?> update) {
    return update
        .copy()
        .orTimeout(UPDATE_TIMEOUT.toMillis(), MILLISECONDS)
        .exceptionally(
            failure -> {
              LOG.debug("Failed to update the list of nodes", Exceptions.unwrapCause(failure));
              return null;
            });
  }
}
