package dev.lull.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lull.fixtures.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A node rejects requests during a database outage and recovers automatically afterwards. */
class OutageTest extends AbstractFaultTest {
  @Test
  void recoversFromPostgresCrash() {
    Postgres postgres = environment.closeAfterTest(Postgres.startCluster());
    usePostgres(postgres);
    assertRecoversFromOutage(
        environment.createClient(environment.startServer()),
        postgres::crashServer,
        postgres::startServer);
  }

  @Test
  void recoversFromUnresponsivePostgres() throws IOException {
    DatabaseProxy proxy = useProxiedPostgres();
    NodeClient node = environment.createClient(environment.startServer());
    Runnable stallRead =
        () -> {
          // The pool does not validate a recently used connection, so the next read blocks.
          node.get("/v1/runs");
          proxy.pauseForwarding();
          assertUnavailable(node.get("/v1/runs"));
        };
    assertRecoversFromOutage(node, stallRead, proxy::clearFaults);
  }

  @Test
  void recoversWhenAllCommitResponsesAreDropped() throws IOException {
    DatabaseProxy proxy = useProxiedPostgres();
    NodeClient node = environment.createClient(environment.startServer());
    assertRecoversFromOutage(
        node, () -> proxy.dropCommitResponses(Integer.MAX_VALUE), proxy::clearFaults);
  }

  @Test
  void appliesCommitOnceWhenResponseIsDropped() throws IOException {
    DatabaseProxy proxy = useProxiedPostgres();
    NodeClient node = environment.createClient(environment.startServer());
    proxy.dropCommitResponses(1);

    AsyncSupport.waitUntil(
        "the run is done", () -> node.submitRun("ticket", AsyncSupport.TIMEOUT).getStatus() == 200);

    assertThat(proxy.getRemainingDropCount()).isZero();
    environment.assertInvariantsHold();
    assertThat(environment.history.getCallCount()).isOne();
  }

  @Test
  void recoversFromFullDisk() {
    boolean hasPrlimit = Files.isExecutable(Path.of("/usr/bin/prlimit"));
    assumeTrue(hasPrlimit || System.getenv("LULL_NO_SKIPS") != null, "prlimit is not installed");
    NodeProcess process = environment.spawnNode("a");
    NodeClient node = process.awaitClient();
    Runnable fillDisk =
        () -> {
          long walSizeBytes =
              environment.getConfigFile().resolveSibling("lull.db-wal").toFile().length();
          process.limitFileSize(String.valueOf(walSizeBytes));
        };
    assertRecoversFromOutage(node, fillDisk, () -> process.limitFileSize("unlimited"));
  }

  /** Model calls are in flight when the outage begins, and their responses arrive during it. */
  private void assertRecoversFromOutage(NodeClient node, Runnable beginOutage, Runnable endOutage) {
    environment.startHeldWork(node);
    beginOutage.run();

    assertUnavailable(node.postMessage("rejected", 1));
    assertUnavailable(node.submitRun("rejected", Duration.ZERO));
    NodeResponse readiness = node.get("/readyz");
    assertUnavailable(readiness);
    assertThat(readiness.getJson().get("detail").asText()).contains("database");
    assertThat(node.get("/healthz").getStatus()).isEqualTo(200);

    environment.stubServers.releaseModel();
    AsyncSupport.waitUntil(
        "both model responses are queued", () -> getQueuedCommandCount(node) >= 2);
    assertThat(environment.history.getReplyCount()).isZero();
    endOutage.run();

    environment.assertInvariantsHold();
    AsyncSupport.waitUntil("the node is ready", node::isReady);
    AsyncSupport.waitUntil(
        "the message is accepted", () -> node.postMessage("rejected", 1).isAcknowledgement());
    AsyncSupport.waitUntil(
        "the run is accepted", () -> node.submitRun("rejected", Duration.ZERO).isAcknowledgement());
    environment.assertInvariantsHold();
    assertThat(environment.history.getCallCount())
        .as("one call for each turn and run")
        .isEqualTo(4);
  }

  private static int getQueuedCommandCount(NodeClient node) {
    return node.get("/v1/health").getJson().required("queued_commands").asInt();
  }
}
