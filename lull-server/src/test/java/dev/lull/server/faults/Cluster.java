package dev.lull.server.faults;

import static java.util.stream.Collectors.joining;

import dev.lull.Durations;
import dev.lull.fixtures.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Three node processes on one PostgreSQL cluster, with fault injection. */
final class Cluster {
  static final Duration LEASE_DURATION = Duration.ofSeconds(2);
  private static final List<String> NODE_NAMES = List.of("a", "b", "c");

  /** A fault that can be injected and recovered from. */
  enum Fault {
    KILL,
    FREEZE,
    DATABASE_CRASH
  }

  private final TestEnvironment environment;
  private final Postgres postgres;
  private final Map<String, NodeProcess> nodes = new HashMap<>();
  private final Map<String, NodeClient> clientsByNode = new ConcurrentHashMap<>();
  private final Map<String, Integer> revisionsByNode = new HashMap<>();
  private final List<NodeProcess> startedProcesses = new ArrayList<>();

  Cluster(TestEnvironment environment) {
    this.environment = environment;
    this.postgres = environment.closeAfterTest(Postgres.startCluster());
    environment.setVariable("DATABASE", postgres.getUrl(postgres.createDatabase()));
    environment.setVariable("LEASE", Durations.format(LEASE_DURATION));
    NODE_NAMES.forEach(this::spawnNode);
    NODE_NAMES.forEach(this::registerClient);
  }

  /** Returns a client for a random listening node, which may be frozen or without a database. */
  NodeClient getRandomClient() {
    List<NodeClient> clients = List.copyOf(clientsByNode.values());
    return clients.get(ThreadLocalRandom.current().nextInt(clients.size()));
  }

  void injectFault(Fault fault, String nodeName) {
    if (fault == Fault.KILL) {
      clientsByNode.remove(nodeName);
      nodes.get(nodeName).kill();
    } else if (fault == Fault.FREEZE) {
      nodes.get(nodeName).sendSignal("STOP");
    } else {
      postgres.crashServer();
    }
  }

  void recoverFromFault(Fault fault, String nodeName) {
    if (fault == Fault.KILL) {
      spawnNode(nodeName);
      registerClient(nodeName);
    } else if (fault == Fault.FREEZE) {
      // Wait for the lease to expire and for another node to detect the expiry.
      AsyncSupport.sleep(LEASE_DURATION.plusSeconds(1));
      nodes.get(nodeName).sendSignal("CONT");
    } else {
      postgres.startServer();
      AsyncSupport.waitUntil(
          "all nodes are ready",
          () -> clientsByNode.values().stream().allMatch(NodeClient::isReady));
    }
  }

  /** Returns the logs of all processes, including terminated ones. */
  String getLogs() {
    return startedProcesses.stream().map(NodeProcess::getLog).collect(joining("\n"));
  }

  /** The nodes start with different definitions of the workflow, and each restart changes one. */
  private void spawnNode(String name) {
    int previousRevision = revisionsByNode.getOrDefault(name, NODE_NAMES.indexOf(name));
    int revision = previousRevision % TestEnvironment.REVISION_COUNT + 1;
    revisionsByNode.put(name, revision);
    environment.setRevision(revision);
    NodeProcess node = environment.spawnNode(name);
    nodes.put(name, node);
    startedProcesses.add(node);
  }

  private void registerClient(String name) {
    clientsByNode.put(name, nodes.get(name).awaitClient());
  }
}
