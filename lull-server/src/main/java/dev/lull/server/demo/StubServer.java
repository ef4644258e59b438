package dev.lull.server.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * A loopback server with a stub model, a shop's tools, and the receivers of replies and
 * notifications.
 */
final class StubServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  /** Long enough for a user to send another message while the call is in flight. */
  private static final long AUTO_REPLY_DELAY_MS = 2000;

  private final Vertx vertx = Vertx.vertx();
  private final Queue<StubModelRequest> pendingRequests = new ConcurrentLinkedQueue<>();
  private final List<JsonNode> replies = new CopyOnWriteArrayList<>();
  private final List<JsonNode> notifications = new CopyOnWriteArrayList<>();
  private final List<JsonNode> refunds = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile boolean autoReply;

  StubServer() {
    Router router = Router.router(vertx);
    router.post().handler(BodyHandler.create(false));
    router
        .post("/v1/chat/completions")
        .handler(context -> handleModelRequest(new StubModelRequest(context)));
    router.post("/customer").handler(context -> recordWebhook(context, replies));
    router.post("/team").handler(context -> recordWebhook(context, notifications));
    router.get("/orders/:order").handler(StubServer::sendOrder);
    router.post("/refunds").handler(context -> recordWebhook(context, refunds));
    server = vertx.createHttpServer().requestHandler(router);
    server.listen(0, HOST).toCompletionStage().toCompletableFuture().join();
  }

  String getUrl() {
    return "http://" + HOST + ":" + server.actualPort();
  }

  /** Returns the next request whose prompt ends with {@code promptSuffix}, still unanswered. */
  StubModelRequest waitForModelRequest(String promptSuffix) throws InterruptedException {
    return DemoAssertionException.waitUntil(
        "a call to the model about \"" + promptSuffix + "\"",
        () ->
            Optional.ofNullable(pendingRequests.poll())
                .filter(
                    request ->
                        String.join(" ", request.getPendingUserLines()).endsWith(promptSuffix)));
  }

  /** Returns the next request whose prompt ends with a tool's result, still unanswered. */
  StubModelRequest waitForRequestWithToolResult() throws InterruptedException {
    return DemoAssertionException.waitUntil(
        "a call to the model with a tool's result",
        () ->
            Optional.ofNullable(pendingRequests.poll())
                .filter(StubModelRequest::endsWithToolResult));
  }

  /** Returns the replies in {@code conversation} that were received during the scenarios. */
  List<JsonNode> getReplies(String conversation) {
    return replies.stream()
        .map(webhook -> webhook.path("data"))
        .filter(reply -> reply.path("conversation").asText().equals(conversation))
        .collect(Collectors.toList());
  }

  /** Returns the notifications received during the scenarios. */
  List<JsonNode> getNotifications() {
    return notifications;
  }

  /** Returns the envelopes of the refund calls received during the scenarios. */
  List<JsonNode> getRefunds() {
    return refunds;
  }

  /** Makes the stub model respond to every later request automatically. */
  void enableAutoReply() {
    autoReply = true;
  }

  @Override
  public void close() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  private void handleModelRequest(StubModelRequest request) {
    if (autoReply) {
      vertx.setTimer(AUTO_REPLY_DELAY_MS, timer -> respondWithEcho(request));
    } else {
      pendingRequests.add(request);
    }
  }

  private static void respondWithEcho(StubModelRequest request) {
    String text =
        "I am a scripted model. You wrote: " + String.join(" / ", request.getPendingUserLines());
    if (request.expectsJson()) {
      request.respondWithPriority("normal");
    } else {
      request.respondWithText(text);
    }
  }

  private static void sendOrder(RoutingContext context) {
    JsonNode order = Json.object().put("order", context.pathParam("order")).put("status", "paid");
    context.response().putHeader("Content-Type", "application/json").end(order.toString());
  }

  private void recordWebhook(RoutingContext context, List<JsonNode> payloads) {
    if (!autoReply) {
      payloads.add(Json.parse(context.body().buffer().getBytes()));
    }
    context.end("ok");
  }
}
