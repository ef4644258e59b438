package dev.lull.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.view.ToolCall;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Simulates the staff, who review writes, resolve unknown outcomes from the receiver's ledger, and
 * redrive dead letters. A request that fails is repeated after a later poll.
 */
final class ToolOperator implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);
  private static final int MAX_REVIEW_DELAY_MS = 300;
  private static final int REJECT_ONE_IN = 5;

  /** The outcome of one of the staff's requests. */
  enum Event {
    APPROVED,
    APPROVAL_REFUSED,
    REJECTED,
    RESOLVED_AS_SUCCEEDED,
    RESOLVED_AS_FAILED
  }

  private final Cluster cluster;
  private final WriteLedger ledger;
  private final Random random;
  private final ScheduledExecutorService executor = Executors.newScheduledThreadPool(32);
  private final Set<String> callIdsInReview = ConcurrentHashMap.newKeySet();
  private final Map<Event, Set<String>> callIdsByEvent = new ConcurrentHashMap<>();
  private final AtomicInteger redriveCount = new AtomicInteger();
  private final Queue<Throwable> errors = new ConcurrentLinkedQueue<>();

  ToolOperator(Cluster cluster, WriteLedger ledger, Random random) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.random = random;
    schedulePolling(() -> pollCalls(ToolCall.Status.AWAITING_APPROVAL, this::reviewCall));
    schedulePolling(() -> pollCalls(ToolCall.Status.UNKNOWN, this::resolveCall));
    schedulePolling(() -> redriveDeadLetters(Json.object().put("bot", NodeClient.TOOL_BOT)));
    schedulePolling(() -> redriveDeadLetters(Json.object().put("step", NodeClient.TOOL_STEP)));
    schedulePolling(() -> redriveDeadLetters(Json.object().put("workflow", NodeClient.WORKFLOW)));
  }

  /** Waits until every call is settled, and records the statuses in the ledger. */
  void awaitSettledCalls() {
    Map<String, ToolCall.Status> statuses = new HashMap<>();
    try {
      AsyncSupport.waitUntil(
          "all tool calls are settled",
          () -> {
            statuses.putAll(listAllStatuses());
            return statuses.values().stream().allMatch(ToolCall.Status::isSettled);
          });
    } finally {
      assertThat(errors).isEmpty();
    }
    statuses.forEach(ledger::recordFinalStatus);
  }

  int getCallCount(Event event) {
    return callIdsByEvent.getOrDefault(event, Set.of()).size();
  }

  int getRedriveCount() {
    return redriveCount.get();
  }

  private Map<String, ToolCall.Status> listAllStatuses() {
    Map<String, ToolCall.Status> statuses = new HashMap<>();
    String cursorParameter = "";
    while (true) {
      JsonNode page =
          cluster.getRandomClient().get("/v1/tool-calls?limit=1000" + cursorParameter).getJson();
      for (JsonNode call : page.required("items")) {
        statuses.put(
            call.required("id").asText(),
            ToolCall.Status.valueOf(call.required("status").asText()));
      }
      if (!page.hasNonNull("next")) {
        return statuses;
      }
      cursorParameter = "&after=" + URLEncoder.encode(page.get("next").asText(), UTF_8);
    }
  }

  private void schedulePolling(Runnable poll) {
    executor.scheduleWithFixedDelay(
        () -> runRecordingErrors(poll), 0, POLL_INTERVAL.toMillis(), MILLISECONDS);
  }

  /** Acts after a delay, during which a conversation may change. */
  private void pollCalls(ToolCall.Status status, Consumer<JsonNode> action) {
    NodeResponse response = getClient().get("/v1/tool-calls?limit=1000&status=" + status);
    if (!isSuccessful(response)) {
      return;
    }
    for (JsonNode call : response.getJson().required("items")) {
      String id = call.required("id").asText();
      if (callIdsInReview.add(id)) {
        Runnable task =
            () -> {
              runRecordingErrors(() -> action.accept(call));
              callIdsInReview.remove(id);
            };
        executor.schedule(task, random.nextInt(MAX_REVIEW_DELAY_MS), MILLISECONDS);
      }
    }
  }

  private void reviewCall(JsonNode call) {
    int serial = ToolStubs.getSerial(call);
    if (serial % REJECT_ONE_IN == 1) {
      sendDecision(call, "reject", Json.object(), Event.REJECTED);
      return;
    }
    Long version = call.hasNonNull("version") ? Long.valueOf(call.get("version").asLong()) : null;
    ledger.recordApproval(serial, version);
    ObjectNode body = version == null ? Json.object() : Json.object().put("version", version);
    if (sendDecision(call, "approve", body, Event.APPROVED).getStatus() == 409) {
      recordEvent(Event.APPROVAL_REFUSED, call);
    }
  }

  private void resolveCall(JsonNode call) {
    if (ledger.fenceCall(call.required("id").asText())) {
      String receipt = WriteLedger.formatReceipt(ToolStubs.getSerial(call));
      JsonNode body = Json.object().put("status", "SUCCEEDED").put("result", receipt);
      sendDecision(call, "resolve", body, Event.RESOLVED_AS_SUCCEEDED);
    } else {
      sendDecision(
          call, "resolve", Json.object().put("status", "FAILED"), Event.RESOLVED_AS_FAILED);
    }
  }

  private NodeResponse sendDecision(JsonNode call, String decision, JsonNode body, Event event) {
    NodeResponse response =
        getClient().post("/v1/tool-calls/" + call.required("id").asText() + "/" + decision, body);
    if (response.getStatus() != 409 && isSuccessful(response)) {
      recordEvent(event, call);
    }
    return response;
  }

  private void recordEvent(Event event, JsonNode call) {
    callIdsByEvent
        .computeIfAbsent(event, absent -> ConcurrentHashMap.newKeySet())
        .add(call.required("id").asText());
  }

  private void redriveDeadLetters(JsonNode filter) {
    NodeResponse response = getClient().post("/v1/dead-letters/redrive", filter);
    if (isSuccessful(response)) {
      redriveCount.addAndGet(response.getJson().required("redriven").asInt());
    }
  }

  private static boolean isSuccessful(NodeResponse response) {
    assertThat(response).matches(actual -> actual.isAcknowledgement() || actual.isRetryable());
    return response.isAcknowledgement();
  }

  private NodeClient getClient() {
    return cluster.getRandomClient().withTimeout(REQUEST_TIMEOUT);
  }

  private void runRecordingErrors(Runnable task) {
    try {
      task.run();
    } catch (UncheckedIOException expected) {
      // The node was killed or is frozen.
    } catch (RuntimeException | AssertionError e) {
      errors.add(e);
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
