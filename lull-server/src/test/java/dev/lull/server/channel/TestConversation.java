package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Query;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.view.ConversationSummary.State;
import dev.lull.view.ConversationView;
import dev.lull.view.DeadLetter;
import java.util.List;

/** One user's conversation, with access to both the fake service and Lull's stored state. */
final class TestConversation {
  final FakeChatServer service;
  final String bot;
  final long userId;
  final String id;

  private final TestEnvironment environment;

  TestConversation(TestEnvironment environment, FakeChatServer service, String bot, long userId) {
    this(environment, service, bot, userId, service.getConversationId(userId));
  }

  private TestConversation(
      TestEnvironment environment, FakeChatServer service, String bot, long userId, String id) {
    this.environment = environment;
    this.service = service;
    this.bot = bot;
    this.userId = userId;
    this.id = id;
  }

  /** Returns another conversation of the same bot, such as a thread. */
  TestConversation withId(String conversation) {
    return new TestConversation(environment, service, bot, userId, conversation);
  }

  void sendText(int messageId, String text) {
    deliverEvent(service.createTextEvent(userId, messageId, text));
  }

  void deliverEvent(JsonNode event) {
    HttpResult response = environment.deliverEvent(service, bot, event);
    assertThat(response.getStatus()).as(response.getText()).isEqualTo(200);
  }

  HttpResult postAction(String action, JsonNode body) {
    String path =
        "/v1/bots/" + bot + "/conversations/" + HttpUrl.encodeComponent(id) + "/" + action;
    HttpRequestSpec request =
        environment
            .createRequest("POST", path)
            .setBearerToken(TestEnvironment.TOKEN)
            .setJsonBody(body);
    return environment.sendRequest(request);
  }

  ConversationView getView() {
    return StubHttpServer.awaitResult(environment.getLull().conversation(bot, id).view(100));
  }

  boolean isPaused() {
    return getView().summary().paused();
  }

  /**
   * Returns the text of each stored message, or an empty list if the conversation does not exist.
   */
  List<String> getStoredTexts() {
    try {
      return getView().messages().stream().map(Message::text).collect(toList());
    } catch (RuntimeException e) {
      assertThat(Futures.hasKind(e, LullException.Kind.NOT_FOUND)).as("%s", e).isTrue();
      return List.of();
    }
  }

  /** Waits until the bot is idle, and returns the last message that the service accepted. */
  FakeChatServer.Post getLastPost() {
    awaitReplies();
    List<FakeChatServer.Post> posts = service.getPosts(id);
    return posts.get(posts.size() - 1);
  }

  /** Returns the history and the new messages of the latest model call. */
  String getLastPrompt() {
    return environment.model.getLastRequest(id).path("messages").toString();
  }

  void awaitModelCall() {
    waitUntil(service + "'s model call", () -> !environment.model.getRequests(id).isEmpty());
  }

  /** Waits until the conversation is idle, and returns the texts that the user sees. */
  List<String> awaitReplies() {
    waitUntil(service + " to be idle", () -> getView().summary().state() == State.IDLE);
    return service.getVisibleTexts(id);
  }

  List<DeadLetter> getDeadLetters() {
    return StubHttpServer.awaitResult(
            environment.getLull().deadLetters().list(Query.all().bot(bot)))
        .items()
        .stream()
        .filter(deadLetter -> id.equals(deadLetter.conversation()))
        .collect(toList());
  }
}
