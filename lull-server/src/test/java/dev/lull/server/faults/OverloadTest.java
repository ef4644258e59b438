package dev.lull.server.faults;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An overloaded node rejects excess requests with {@code Retry-After} and completes the others. */
class OverloadTest extends AbstractFaultTest {
  @Test
  void rejectsWaitingCallersBeforeHeapIsExhausted() {
    NodeProcess process = environment.spawnNode("small", "96m");
    NodeClient node = process.awaitClient();
    JsonNode input = Json.object().put("text", "x".repeat(1 << 20));
    environment.stubServers.holdModel();

    List<NodeResponse> responses =
        sendConcurrently(
            100,
            index -> node.submitRun("ticket-" + index, input, AsyncSupport.TIMEOUT),
            environment.stubServers::releaseModel);

    assertThat(responses).anyMatch(response -> response.getStatus() == 429);
    assertThat(node.submitRun("afterwards", input, AsyncSupport.TIMEOUT).getStatus())
        .isEqualTo(200);
    environment.assertInvariantsHold();
    assertThat(process.getLog()).doesNotContain("OutOfMemoryError");
  }

  @Test
  void limitsReadersBeforeHeapIsExhausted() {
    NodeProcess process = environment.spawnNode("small", "96m");
    NodeClient node = process.awaitClient();
    JsonNode input = Json.object().put("text", "x".repeat(2 << 20));
    String runPath =
        "/v1/runs/"
            + node.submitRun("large", input, AsyncSupport.TIMEOUT).getJson().path("id").asText();

    List<CompletableFuture<Integer>> reads =
        Stream.generate(() -> AsyncSupport.supplyInNewThread(() -> node.get(runPath).getStatus()))
            .limit(100)
            .collect(toList());

    assertThat(reads).map(AsyncSupport::awaitResult).contains(200).isSubsetOf(200, 429);
    assertThat(process.getLog()).doesNotContain("OutOfMemoryError");
  }

  @Test
  void rejectsExcessMessagesWhileDatabaseIsStalled() throws IOException {
    DatabaseProxy proxy = useProxiedPostgres();
    NodeClient node = environment.createClient(environment.startServer());
    String text = "x".repeat(100_000);
    proxy.pauseForwarding();

    sendConcurrently(400, index -> node.postMessage("chat-" + index, 1, text), proxy::clearFaults);

    AsyncSupport.waitUntil(
        "a message is accepted", () -> node.postMessage("afterwards", 1).isAcknowledgement());
    environment.assertInvariantsHold();
  }

  /** Sends all requests concurrently, and runs {@code unblockNode} after the first response. */
  private static List<NodeResponse> sendConcurrently(
      int requestCount, Function<Integer, NodeResponse> request, Runnable unblockNode) {
    List<CompletableFuture<NodeResponse>> pendingResponses =
        IntStream.range(0, requestCount)
            .mapToObj(index -> AsyncSupport.supplyInNewThread(() -> request.apply(index)))
            .collect(toList());
    AsyncSupport.waitUntil(
        "a request is answered", () -> pendingResponses.stream().anyMatch(Future::isDone));
    unblockNode.run();

    List<NodeResponse> responses =
        pendingResponses.stream().map(AsyncSupport::awaitResult).collect(toList());
    assertThat(responses)
        .anyMatch(NodeResponse::isRetryable)
        .allMatch(response -> response.isRetryable() || response.isAcknowledgement());
    return responses;
  }
}
