package dev.lull.server.channel;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** An {@code http} bot that echoes the unanswered messages, so a reply shows which it covers. */
final class EchoModelServer implements AutoCloseable {
  final StubHttpServer server = new StubHttpServer().setHandler(this::handleRequest);

  private final Map<String, CompletableFuture<Void>> pendingReleases = new ConcurrentHashMap<>();
  private final Map<String, JsonNode> nextAnswers = new ConcurrentHashMap<>();

  /** Delays the answers in {@code conversation} until the returned action runs. */
  Runnable holdAnswers(String conversation) {
    CompletableFuture<Void> release = new CompletableFuture<>();
    pendingReleases.put(conversation, release);
    return () -> release.complete(null);
  }

  void setNextAnswer(String conversation, JsonNode answer) {
    nextAnswers.put(conversation, answer);
  }

  List<JsonNode> getRequests(String conversation) {
    return server.getRequests("/bot").stream()
        .map(RecordedRequest::parseJson)
        .filter(request -> request.path("conversation").asText().equals(conversation))
        .collect(toList());
  }

  JsonNode getLastRequest(String conversation) {
    List<JsonNode> requests = getRequests(conversation);
    return requests.get(requests.size() - 1);
  }

  private StubResponse handleRequest(RecordedRequest recorded) {
    if (recorded.getPath().endsWith("/chat/completions")) {
      return StubResponse.ofJson(
          200, "{'choices':[{'message':{'content':'I see'},'finish_reason':'stop'}]}");
    }
    if (recorded.getPath().endsWith("/audio/transcriptions")) {
      return StubResponse.ofJson(200, "{'text':'Where is my parcel?'}");
    }
    if (!recorded.getPath().equals("/bot")) {
      return StubResponse.ofStatus(200);
    }
    String conversation = recorded.parseJson().path("conversation").asText();
    String unansweredText =
        WebhookPayloads.streamItems(recorded.parseJson().path("unanswered"))
            .map(message -> message.path("text").asText())
            .collect(joining("|"));
    JsonNode scripted = nextAnswers.remove(conversation);
    return FakeChatServer.createJsonResponse(
            scripted == null ? Json.object().put("output", "re: " + unansweredText) : scripted)
        .delayUntil(
            pendingReleases.getOrDefault(conversation, CompletableFuture.completedFuture(null)));
  }

  @Override
  public void close() {
    server.close();
  }
}
