package dev.lull.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Durations;
import dev.lull.Json;
import dev.lull.internal.util.JsonCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.stream.Stream;

/** Calls one node over HTTP, and records acknowledged messages and runs in the history. */
final class NodeClient {
  static final String TOOL_BOT = "shop";
  static final String TOOL_STEP = "payout";
  static final String WORKFLOW = "order";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI baseUri;
  private final RecordedHistory history;
  private final Duration timeout;

  NodeClient(URI baseUri, RecordedHistory history) {
    this(baseUri, history, AsyncSupport.TIMEOUT);
  }

  private NodeClient(URI baseUri, RecordedHistory history, Duration timeout) {
    this.baseUri = baseUri;
    this.history = history;
    this.timeout = timeout;
  }

  NodeClient withTimeout(Duration requestTimeout) {
    return new NodeClient(baseUri, history, requestTimeout);
  }

  NodeResponse postMessage(String conversation, int id) {
    return postMessage(conversation, id, "Message " + id);
  }

  NodeResponse postMessage(String conversation, int id, String text) {
    return postMessage("support", conversation, id, text);
  }

  NodeResponse postMessage(String bot, String conversation, int id, String text) {
    JsonNode message = Json.object().put("id", id).put("text", text);
    NodeResponse response = post(getConversationPath(bot, conversation) + "/messages", message);
    if (response.isAcknowledgement()) {
      history.recordMessage(conversation, String.valueOf(id));
      history.writeLedger.recordVersion(conversation, id);
    }
    return response;
  }

  NodeResponse submitRun(String subject, Duration waitTimeout) {
    return submitRun(subject, Json.object().put("title", subject), waitTimeout);
  }

  NodeResponse submitRun(String subject, JsonNode input, Duration waitTimeout) {
    JsonNode run = Json.object().put("subject", subject).set("input", input);
    return recordRun(post("/v1/steps/triage/runs?wait=" + Durations.format(waitTimeout), run));
  }

  /** Does not record the run, which has no result if a higher version supersedes it. */
  NodeResponse submitToolRun(String subject, int version) {
    ObjectNode input = Json.object().put("subject", subject).put("version", version);
    NodeResponse response =
        post("/v1/steps/" + TOOL_STEP + "/runs?wait=0s", input.deepCopy().set("input", input));
    if (response.isAcknowledgement()) {
      history.writeLedger.recordVersion(subject, version);
    }
    return response;
  }

  /** Submits a run of the workflow, whose write has {@code serial} in the {@link WriteLedger}. */
  NodeResponse submitWorkflowRun(String subject, int serial) {
    ObjectNode run = Json.object().put("subject", subject);
    run.putObject("input").put("serial", serial).putArray("indexes").add(0).add(1).add(2);
    return recordRun(post("/v1/workflows/" + WORKFLOW + "/runs?wait=0s", run));
  }

  /** Posts the event that the workflow's last tasks depend on. */
  NodeResponse postWorkflowEvent(String runId) {
    return post("/v1/runs/" + runId + "/events", Json.object().put("name", "packed"));
  }

  NodeResponse getRun(String id, Duration waitTimeout) {
    return recordRun(get("/v1/runs/" + id + "?wait=" + Durations.format(waitTimeout)));
  }

  /** Opens a conversation's event stream and returns its lines. */
  Stream<String> streamEvents(String conversation) {
    return sendRequest(
            buildRequest(getConversationPath("support", conversation) + "/events"),
            BodyHandlers.ofLines())
        .body();
  }

  boolean isReady() {
    return get("/readyz").getStatus() == 200;
  }

  NodeResponse get(String path) {
    return new NodeResponse(sendRequest(buildRequest(path), BodyHandlers.ofString()));
  }

  NodeResponse post(String path, JsonNode body) {
    HttpRequest.Builder request =
        buildRequest(path).POST(BodyPublishers.ofByteArray(JsonCodec.toBytes(body)));
    return new NodeResponse(sendRequest(request, BodyHandlers.ofString()));
  }

  private static String getConversationPath(String bot, String conversation) {
    return "/v1/bots/" + bot + "/conversations/" + conversation;
  }

  private NodeResponse recordRun(NodeResponse run) {
    if (run.isAcknowledgement()) {
      history.recordRun(run.getJson());
    }
    return run;
  }

  private HttpRequest.Builder buildRequest(String path) {
    return HttpRequest.newBuilder(baseUri.resolve(path))
        .timeout(timeout)
        .header("authorization", "Bearer fault-tests")
        .header("content-type", "application/json");
  }

  private static <T> HttpResponse<T> sendRequest(
      HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    try {
      return HTTP.send(request.build(), body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
