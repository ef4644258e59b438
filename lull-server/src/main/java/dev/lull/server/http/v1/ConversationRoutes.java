package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.auth.ConversationToken;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.JsonFields;
import dev.lull.server.http.support.ParameterParsers;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.ConversationView;
import dev.lull.view.Receipt;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Conversations: messages, human takeover, reading and erasing, and pinning a turn. */
public final class ConversationRoutes {
  private static final String COLLECTION_PATH = "/v1/bots/{bot}/conversations";
  static final String ITEM_PATH = COLLECTION_PATH + "/{conversation}";
  private static final int DEFAULT_EVENT_LIMIT = 200;

  private final Lull lull;
  private final FlowRegistry flows;

  public ConversationRoutes(Lull lull, FlowRegistry flows) {
    this.lull = lull;
    this.flows = flows;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(POST, ITEM_PATH + "/messages", CLIENT, this::postMessage)
            .withBrowserHandler(this::postBrowserMessage),
        Endpoint.of(PUT, ITEM_PATH + "/messages/{id}", CLIENT, this::editMessage),
        Endpoint.of(DELETE, ITEM_PATH + "/messages/{id}", CLIENT, this::deleteMessage),
        Endpoint.of(POST, ITEM_PATH + "/pause", CLIENT, this::pauseConversation),
        Endpoint.of(POST, ITEM_PATH + "/resume", CLIENT, this::resumeConversation),
        Endpoint.of(POST, ITEM_PATH + "/replies", CLIENT, this::postReply),
        Endpoint.of(GET, ITEM_PATH + "/events", CLIENT, this::streamEvents)
            .withBrowserHandler(this::streamPublicEvents)
            .withQueryParameters("after"),
        Endpoint.of(GET, ITEM_PATH, CLIENT, this::readConversation)
            .withBrowserHandler(this::readPublicConversation)
            .withQueryParameters("limit", "before"),
        Endpoint.of(DELETE, ITEM_PATH, OPERATOR, this::eraseConversation),
        Endpoint.of(GET, COLLECTION_PATH, CLIENT, this::listConversations)
            .withQueryParameters("paused", "search", "limit", "after"),
        Endpoint.of(POST, "/v1/turns/{id}/pin", CLIENT, this::pinTurn));
  }

  private void postMessage(ApiRequest request, ResponseWriter responseWriter) {
    Conversation conversation = getConversation(request);
    JsonFields body = request.parseFields("id", "text", "sender", "sent_at", "attachments");
    Message message = MessageParser.parseUserMessage(body, request.getIdempotencyKey());
    responseWriter.send(conversation.post(message), ConversationRoutes::toReceiptResponse);
  }

  private void postBrowserMessage(
      ConversationToken token, ApiRequest request, ResponseWriter responseWriter) {
    Message message =
        MessageParser.parseBrowserMessage(
            JsonFields.of(request.parseJson()), request.getIdempotencyKey(), token.getSender());
    responseWriter.send(
        getConversation(request).post(message), ConversationRoutes::toReceiptResponse);
  }

  private void editMessage(ApiRequest request, ResponseWriter responseWriter) {
    Conversation conversation = getConversation(request);
    String text = request.parseFields("text").getRequiredString("text");
    responseWriter.send(conversation.edit(request.getPathVariable("id"), text), ApiResponse::ok);
  }

  private void deleteMessage(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(
        getConversation(request).deleteMessage(request.getPathVariable("id")), ApiResponse::ok);
  }

  private void pauseConversation(ApiRequest request, ResponseWriter responseWriter) {
    request.parseFields();
    responseWriter.send(
        getConversation(request).pause(), unused -> createFlagResponse("paused", true));
  }

  private void resumeConversation(ApiRequest request, ResponseWriter responseWriter) {
    request.parseFields();
    responseWriter.send(
        getConversation(request).resume(), unused -> createFlagResponse("paused", false));
  }

  private void postReply(ApiRequest request, ResponseWriter responseWriter) {
    Conversation conversation = getConversation(request);
    JsonFields body = request.parseFields("id", "text", "sender", "deliver", "pause");
    Message reply = MessageParser.parseStaffReply(body);
    boolean deliver = body.getBoolean("deliver").orElse(true);
    boolean pause = body.getBoolean("pause").orElse(true);
    Preconditions.checkArgument(deliver || pause, "deliver and pause cannot both be false");
    responseWriter.send(
        pause ? conversation.replyAsStaff(reply, deliver) : conversation.sendMessage(reply),
        ConversationRoutes::toReceiptResponse);
  }

  private void streamEvents(ApiRequest request, ResponseWriter responseWriter) {
    new SseEventStream(
            lull::health, getConversation(request), request, responseWriter, Optional::of)
        .start();
  }

  private void streamPublicEvents(
      ConversationToken token, ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.failAfterTimeout(
        Duration.between(Instant.now(), token.getExpiresAt()),
        new HttpProblemException(401, "the conversation token has expired"));
    new SseEventStream(
            lull::health,
            getConversation(request),
            request,
            responseWriter,
            PublicViews::describeEvent)
        .start();
  }

  private void readConversation(ApiRequest request, ResponseWriter responseWriter) {
    sendView(request, responseWriter, ConversationRoutes::toJson);
  }

  private void readPublicConversation(
      ConversationToken token, ApiRequest request, ResponseWriter responseWriter) {
    sendView(request, responseWriter, PublicViews::describeConversation);
  }

  private void sendView(
      ApiRequest request,
      ResponseWriter responseWriter,
      Function<ConversationView, ObjectNode> describe) {
    int limit = request.getQuery().getLimit().orElse(DEFAULT_EVENT_LIMIT);
    long beforeEventId =
        request
            .getQuery()
            .getString("before")
            .map(id -> ParameterParsers.parseLong("before", id, 1, Long.MAX_VALUE))
            .orElse(Long.MAX_VALUE);
    responseWriter.sendReadResult(
        () -> getConversation(request).view(limit, beforeEventId).thenApply(describe));
  }

  private void eraseConversation(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(
        lull.eraseConversation(
            request.getPathVariable("bot"), request.getPathVariable("conversation")),
        unused -> ApiResponse.noContent());
  }

  private void listConversations(ApiRequest request, ResponseWriter responseWriter) {
    String bot = request.getPathVariable("bot");
    if (flows.getBots().stream().noneMatch(configured -> configured.name().equals(bot))) {
      throw LullException.notFound("bot " + bot);
    }
    responseWriter.sendReadResult(
        () -> lull.conversations(request.getQuery().toPageQuery().bot(bot)));
  }

  private void pinTurn(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("attempt");
    long attempt =
        body.getPositiveLong("attempt", Integer.MAX_VALUE)
            .orElseThrow(body.missingFieldError("attempt"));
    responseWriter.send(
        lull.pin(request.getPathVariable("id"), (int) attempt),
        unused -> createFlagResponse("pinned", true));
  }

  private Conversation getConversation(ApiRequest request) {
    return lull.conversation(
        request.getPathVariable("bot"), request.getPathVariable("conversation"));
  }

  private static ApiResponse toReceiptResponse(Receipt receipt) {
    return ApiResponse.ofJson(receipt.duplicate() ? 200 : 202, receipt);
  }

  private static ApiResponse createFlagResponse(String name, boolean value) {
    return ApiResponse.ok(Json.object().put(name, value));
  }

  private static ObjectNode toJson(ConversationView view) {
    ObjectNode json = (ObjectNode) JsonCodec.toTree(view.summary());
    json.putPOJO("messages", view.messages());
    json.putPOJO("turns", view.turns());
    json.putPOJO("events", view.events());
    return json.put("earlier", view.earlier());
  }
}
