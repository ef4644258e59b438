package dev.lull.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.fixtures.Postgres;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Tests node shutdown and startup. */
class RestartTest extends AbstractFaultTest {
  @Test
  void completesCallsAndWaitingRequestsOnSigterm() {
    usePostgres(Postgres.getSharedCluster());
    environment.setVariable("STOP_LIMIT", "10m");
    NodeProcess stoppingNode = environment.spawnNode("old");
    NodeClient oldClient = stoppingNode.awaitClient();
    environment.startHeldWork(oldClient);
    Future<NodeResponse> caller =
        AsyncSupport.supplyInNewThread(() -> oldClient.submitRun("awaited", AsyncSupport.TIMEOUT));
    environment.awaitCalls(3);
    NodeClient newClient = environment.createClient(environment.startServer());

    stoppingNode.sendSignal("TERM");
    AsyncSupport.waitUntil("the old node is not ready", () -> !oldClient.isReady());
    assertUnavailable(oldClient.postMessage("new-conversation", 1));
    assertThat(newClient.postMessage("new-conversation", 1).getStatus()).isEqualTo(202);
    environment.stubServers.releaseModel();

    assertThat(AsyncSupport.awaitResult(caller).getStatus()).isEqualTo(200);
    assertThat(stoppingNode.awaitExitCode()).isIn(0, 143);
    environment.assertInvariantsHold();
    assertThat(environment.history.getCallCount())
        .as("one call for each turn and run")
        .isEqualTo(4);
    assertThat(environment.history.getResendCount()).isZero();
  }

  @Test
  void releasesLeasesOfCallsThatExceedStopLimit() {
    usePostgres(Postgres.getSharedCluster());
    Server stoppingNode = environment.startServer();
    environment.startHeldWork(environment.createClient(stoppingNode));
    environment.startServer();

    stoppingNode.close();
    environment.stubServers.releaseModel();

    environment.assertInvariantsHold();
    assertThat(environment.history.getCallCount()).isEqualTo(4);
  }

  @Test
  void reportsOrphanedWorkAndResumesItWhenReconfigured() throws IOException {
    try (Server first = environment.startServer()) {
      environment.startHeldWork(environment.createClient(first));
    }
    environment.stubServers.releaseModel();
    String original = Files.readString(environment.getConfigFile());
    Files.writeString(
        environment.getConfigFile(), original.replace("support:", "x:").replace("triage:", "y:"));

    try (NodeProcess renamed = environment.spawnNode("renamed")) {
      NodeClient node = renamed.awaitClient();
      JsonNode expectedOrphans = JsonCodec.toTree(List.of("bot support", "step triage"));
      AsyncSupport.waitUntil(
          "both are listed",
          () -> expectedOrphans.equals(node.get("/v1/health").getJson().get("orphans")));
      AsyncSupport.waitUntil("the bot is logged", () -> renamed.getLog().contains("bot support"));
      AsyncSupport.waitUntil("the step is logged", () -> renamed.getLog().contains("step triage"));
      assertThat(node.isReady()).isTrue();
      assertThat(environment.history.getCallCount()).isEqualTo(2);
    }

    Files.writeString(environment.getConfigFile(), original);
    Server restored = environment.startServer();
    environment.assertInvariantsHold();
    assertThat(restored.getLull().health().orphans()).isEmpty();
  }

  @Test
  void rejectsSecondProcessOnSameSqliteFile() {
    NodeClient first = environment.createClient(environment.startServer());

    NodeProcess second = environment.spawnNode("second");

    assertThat(second.awaitExitCode()).isOne();
    assertThat(second.getLog())
        .contains("lull.db", "another process has it open")
        .doesNotContain("Exception");
    assertThat(first.submitRun("ticket", AsyncSupport.TIMEOUT).getStatus()).isEqualTo(200);
  }

  @Test
  void finishesRunWithItsOwnDefinitionWhenWorkflowChanges() {
    WriteLedger ledger = environment.history.writeLedger;
    String oldRunId;
    try (Server oldNode = environment.startServer()) {
      NodeClient client = environment.createClient(oldNode);
      oldRunId =
          client
              .submitWorkflowRun("old", ledger.recordRequest("old", 1, false))
              .getJson()
              .get("id")
              .asText();
      assertThat(
              client
                  .getRun(oldRunId, AsyncSupport.TIMEOUT)
                  .getJson()
                  .at("/tasks/packed/status")
                  .asText())
          .isEqualTo("WAITING");
    }

    environment.setRevision(2);
    NodeClient client = environment.createClient(environment.startServer());
    String newRunId =
        client
            .submitWorkflowRun("new", ledger.recordRequest("new", 1, false))
            .getJson()
            .get("id")
            .asText();
    client.postWorkflowEvent(oldRunId);
    client.postWorkflowEvent(newRunId);

    environment.assertInvariantsHold();
    assertThat(List.of(oldRunId, newRunId))
        .extracting(id -> client.getRun(id, Duration.ZERO).getJson().at("/output/revision").asInt())
        .containsExactly(1, 2);
    assertThat(ledger.getAppliedCount()).isEqualTo(2);
    assertThat(environment.history.workflowLedger.getCrossRevisionRunCount()).isOne();
  }
}
