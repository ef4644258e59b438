package dev.lull.connectors.internal.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.spi.ToolException;
import dev.lull.view.Outcome;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StdioRequestQueueTest {
  private final StdioRequestQueue queue = new StdioRequestQueue();

  private CompletableFuture<Outcome> addRequest() {
    return queue
        .addRequest(new McpRequest("tools/call", Tool.Effect.WRITE, new CompletableFuture<>()))
        .handle(
            (response, failure) ->
                failure == null ? Outcome.OK : ((ToolException) failure).outcome());
  }

  @Test
  void reportsOnlyQueuedRequestAsNotDeliveredAndNeverSendsIt() throws InterruptedException {
    CompletableFuture<Outcome> sent = addRequest();
    CompletableFuture<Outcome> queued = addRequest();
    queue.takeMessage();

    queue.listRequestIds().forEach(id -> queue.failRequest(id, "cancelled"));

    assertThat(sent).isCompletedWithValue(Outcome.UNSURE);
    assertThat(queued).isCompletedWithValue(Outcome.NOT_DELIVERED);
    queue.addMessage(Json.object());
    assertThat(queue.takeMessage()).isEmpty();
  }

  @Test
  void refusesRequestWhenFull() {
    for (int index = 0; index < 4096; index++) {
      assertThat(addRequest()).isNotDone();
    }

    assertThat(addRequest()).isCompletedWithValue(Outcome.NOT_DELIVERED);
  }
}
