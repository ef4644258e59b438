package dev.lull.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.server.auth.Role;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each model call streams "Hel", and then waits for the test. */
class LiveStreamApiTest {
  private static final String CHAT = "/v1/chat/completions";
  private static final String RESPONSES = "/v1/responses";

  private final CompletableFuture<Answer> answer = new CompletableFuture<>();
  private TestNode node;

  @BeforeEach
  void startNode(@TempDir Path directory) {
    Model model =
        Model.async(
            "main",
            request -> {
              request.streamListener().onText("Hel");
              return answer;
            });
    Model backup = StubModels.createSucceeding("backup", Answer.of("Help from the backup"));
    node =
        new TestNode(
            directory,
            List.of(Bot.named("b").model(model).window(Duration.ZERO).streaming(true)),
            List.of(Step.named("s").model(model).model(backup).streaming(true)));
  }

  @AfterEach
  void stopNode() {
    node.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {CHAT, RESPONSES})
  void sendsFragmentBeforeAnswerAndRestAfter(String path) {
    Iterator<String> lines = openCompletion(path);
    readThrough(lines, "\"Hel\"");
    answer.complete(Answer.of("Hello"));
    assertThat(readThrough(lines, path.equals(CHAT) ? "[DONE]" : "response.completed"))
        .contains("\"lo\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {CHAT, RESPONSES})
  void endsWithErrorWhenBackupAnswersAfterFirstFragment(String path) {
    Iterator<String> lines = openCompletion(path);
    readThrough(lines, "\"Hel\"");
    answer.completeExceptionally(new ModelException(Outcome.ACCOUNT, "no credit"));
    assertThat(readThrough(lines, "stream_interrupted")).doesNotContain("backup");
    lines.forEachRemaining(line -> assertThat(line).isEmpty());
  }

  @Test
  void sendsDraftEventsWithoutIds() {
    Iterator<String> lines = openStream(createRequest("/v1/bots/b/conversations/c/events"));
    node.lull.conversation("b", "c").post(Message.of("hi")).join();
    assertThat(readThrough(lines, "\"attempt\":1,\"text\":\"Hel\""))
        .contains("\n\nevent: DRAFT_DELTA\n");
    node.lull.conversation("b", "c").pause().join();
    assertThat(readThrough(lines, "\"type\":\"DRAFT_DISCARDED\""))
        .contains("\nevent: DRAFT_DISCARDED\n");
  }

  private Iterator<String> openCompletion(String path) {
    String input =
        path.equals(CHAT) ? "'messages': [{'role': 'user', 'content': 'hi'}]" : "'input': 'hi'";
    return openStream(
        createRequest(path)
            .POST(
                BodyPublishers.ofString(
                    TestHttpClient.toJson("{'model': 's', 'stream': true, " + input + "}"))));
  }

  private HttpRequest.Builder createRequest(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + node.port + path))
        .version(HttpClient.Version.HTTP_1_1)
        .timeout(TestNode.TIMEOUT)
        .header("Authorization", "Bearer " + TestNode.getSecret(Role.CLIENT));
  }

  private static Iterator<String> openStream(HttpRequest.Builder request) {
    return HttpClient.newHttpClient()
        .sendAsync(request.build(), BodyHandlers.ofLines())
        .join()
        .body()
        .iterator();
  }

  /** Fails if the stream ends before a line contains {@code marker}. */
  private static String readThrough(Iterator<String> lines, String marker) {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(marker) < 0) {
      text.append(lines.next()).append('\n');
    }
    return text.toString();
  }
}
