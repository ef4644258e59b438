package dev.lull.server.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Simulates chat users and applications that submit runs. Each request goes to a random node and is
 * retried with the same id until it is acknowledged.
 */
final class LoadGenerator implements AutoCloseable {
  static final int MESSAGES_PER_CONVERSATION = 10;

  /** Bounds concurrency, so that a slow machine takes longer instead of being overloaded. */
  private static final int MAX_CONCURRENT_CLIENTS = 400;

  private static final int TOOL_FLOW_ONE_IN = 4;
  private static final int WORKFLOW_ONE_IN = 8;
  private static final int FAILING_RUN_ONE_IN = 50;
  private static final int REDELIVER_ONE_IN = 20;
  private static final Duration RUN_WAIT_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration INITIAL_REQUEST_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration RETRY_DELAY = Duration.ofMillis(250);

  private final Cluster cluster;
  private final WriteLedger ledger;
  private final Random random;
  private final ScheduledExecutorService executor =
      Executors.newScheduledThreadPool(MAX_CONCURRENT_CLIENTS);
  private final AtomicInteger retryCount = new AtomicInteger();
  private int conversationCount;
  private int runCount;

  LoadGenerator(Cluster cluster, WriteLedger ledger, Random random) {
    this.ledger = ledger;
    this.cluster = cluster;
    this.random = random;
  }

  /**
   * Schedules conversations and runs at random times within {@code period}, up to the given totals.
   */
  List<Future<?>> scheduleUpTo(int totalConversations, int totalRuns, Duration period) {
    List<Future<?>> scheduled = new ArrayList<>();
    while (conversationCount < totalConversations) {
      String conversation = "chat-" + conversationCount++;
      String bot = conversationCount % TOOL_FLOW_ONE_IN == 1 ? NodeClient.TOOL_BOT : "support";
      scheduled.add(scheduleWithin(period, () -> postConversation(bot, conversation)));
    }
    while (runCount < totalRuns) {
      String subject = "ticket-" + runCount++;
      scheduled.add(scheduleWithin(period, createRunClient(subject, runCount)));
    }
    return scheduled;
  }

  /** Returns the number of retries of unacknowledged requests. */
  int getRetryCount() {
    return retryCount.get();
  }

  private Runnable createRunClient(String subject, int runNumber) {
    if (runNumber % TOOL_FLOW_ONE_IN == 1) {
      return () -> submitToolRuns(subject);
    }
    if (runNumber % WORKFLOW_ONE_IN == 3) {
      return () -> submitWorkflowRun(subject);
    }
    JsonNode input = Json.object().put("always_fails", runNumber % FAILING_RUN_ONE_IN == 0);
    return () -> awaitOutput(submitRun(node -> node.submitRun(subject, input, Duration.ZERO)));
  }

  private Future<?> scheduleWithin(Duration period, Runnable task) {
    return executor.schedule(task, random.nextInt((int) period.toMillis()), MILLISECONDS);
  }

  /** Posts messages in bursts. The longer delays end in every phase of a turn. */
  private void postConversation(String bot, String conversation) {
    for (int i = 1; i <= MESSAGES_PER_CONVERSATION; i++) {
      int id = i;
      sendWithRedelivery(node -> node.postMessage(bot, conversation, id, "Message " + id));
      AsyncSupport.sleep(Duration.ofMillis(random.nextInt(random.nextInt(3) == 0 ? 1200 : 100)));
    }
  }

  /** Submits two versions of a subject. The second arrives in any phase of the first. */
  private void submitToolRuns(String subject) {
    sendUntilAcknowledged(node -> node.submitToolRun(subject, 1));
    AsyncSupport.sleep(Duration.ofMillis(random.nextInt(800)));
    awaitOutput(submitRun(node -> node.submitToolRun(subject, 2)));
  }

  /** The event arrives before or after its task has started. */
  private void submitWorkflowRun(String subject) {
    int serial = ledger.recordRequest(subject, 1, false);
    String id = submitRun(node -> node.submitWorkflowRun(subject, serial));
    AsyncSupport.sleep(Duration.ofMillis(random.nextInt(1500)));
    sendUntilAcknowledged(node -> node.postWorkflowEvent(id));
    awaitOutput(id);
  }

  /** Returns the run's id. */
  private String submitRun(Function<NodeClient, NodeResponse> submission) {
    return sendWithRedelivery(submission).getJson().get("id").asText();
  }

  /** After the acknowledgement, only reads the run: resubmitting it would hide a lost run. */
  private void awaitOutput(String id) {
    AsyncSupport.waitUntil(
        id + " has a result",
        () ->
            sendUntilAcknowledged(node -> node.getRun(id, RUN_WAIT_TIMEOUT))
                .getJson()
                .hasNonNull("output"));
  }

  /** Resends some acknowledged requests, and asserts that they are detected as duplicates. */
  private NodeResponse sendWithRedelivery(Function<NodeClient, NodeResponse> request) {
    NodeResponse response = sendUntilAcknowledged(request);
    if (random.nextInt(REDELIVER_ONE_IN) == 0) {
      assertThat(sendUntilAcknowledged(request)).matches(NodeResponse::isDuplicate, "a duplicate");
    }
    return response;
  }

  private NodeResponse sendUntilAcknowledged(Function<NodeClient, NodeResponse> request) {
    Instant deadline = Instant.now().plus(AsyncSupport.TIMEOUT);
    for (int attempt = 1; Instant.now().isBefore(deadline); attempt++) {
      Optional<NodeResponse> response =
          trySend(request, INITIAL_REQUEST_TIMEOUT.multipliedBy(attempt));
      if (response.isPresent()) {
        assertThat(response.get()).matches(NodeResponse::isAcknowledgement, "an acknowledgement");
        return response.get();
      }
      retryCount.incrementAndGet();
      AsyncSupport.sleep(RETRY_DELAY);
    }
    throw new AssertionError("no node acknowledged the request within " + AsyncSupport.TIMEOUT);
  }

  /** Returns empty on an I/O error or a retryable response. */
  private Optional<NodeResponse> trySend(
      Function<NodeClient, NodeResponse> request, Duration timeout) {
    try {
      NodeResponse response = request.apply(cluster.getRandomClient().withTimeout(timeout));
      return response.isRetryable() ? Optional.empty() : Optional.of(response);
    } catch (UncheckedIOException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
