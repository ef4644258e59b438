package dev.lull.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Destination.WhenUnsure;
import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.Notification;
import dev.lull.Notification.Topic;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.telegram.TelegramChannel;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.model.ProviderSettings;
import dev.lull.connectors.model.ProviderType;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.connectors.webhook.SlackWebhookSender;
import dev.lull.connectors.webhook.WebhookSender;
import dev.lull.fixtures.DocumentationFiles;
import dev.lull.spi.Answer;
import dev.lull.spi.Provider;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the Java examples of the connectors' documentation, and checks that the pages match them.
 */
class DocumentationExamplesTest {
  private final StubHttpServer server = new StubHttpServer();
  private final Vertx vertx = server.getVertx();
  private final HttpTransport transport = server.getTransport();
  private final String url = server.getUrl();
  private final Provider provider = request -> CompletableFuture.completedFuture(Answer.of("Hi"));
  private Path file;

  @BeforeEach
  void setDatabaseFile(@TempDir Path directory) {
    file = directory.resolve("lull.db");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  /** The model is never called, because its URL is that of the real service. */
  @Test
  void buildsModelExample() {
    String key = "sk-test";

    HttpTransport transport = new HttpTransport(vertx);
    ProviderSettings settings = ProviderSettings.builder().model("gpt-4o-mini").apiKey(key).build();
    Model main = Model.async("main", ProviderType.OPENAI.create(transport, settings));

    assertThat(main.name()).isEqualTo("main");
  }

  @Test
  void runsWebhookExample() {
    String secret = "whsec_b3BlbiBzZXNhbWU=";
    String slackUrl = url + "/team";

    Destination crm = Destination.async("crm", new WebhookSender(transport, url, secret));
    Destination team =
        Destination.async("team", new SlackWebhookSender(transport, slackUrl))
            .whenUnsure(WhenUnsure.DEAD_LETTER)
            .splitAt(SlackWebhookSender.MESSAGE_CHARS);

    Bot bot =
        Bot.named("support")
            .model(Model.async("main", provider))
            .notify(Notification.to(crm, Topic.CONVERSATION_PAUSED))
            .notify(Notification.to(team, Topic.CONVERSATION_PAUSED));
    try (Lull lull = Lull.builder().database(file).bot(bot).start()) {
      lull.conversation("support", "chat-42").pause();
      server.awaitRequest(1);
      assertThat(server.getRequests()).map(RecordedRequest::getPath).containsOnly("/", "/team");
    }
  }

  @Test
  void runsChannelExample() {
    String token = "1:a";
    CompletableFuture<String> reply = new CompletableFuture<>();
    server.setHandler(
        request -> {
          if (request.getPath().endsWith("/sendMessage")) {
            reply.complete(request.parseJson().path("text").asText());
          }
          String update = "{'update_id':7,'message':{'message_id':1,'chat':{'id':4},'text':'hi'}}";
          return StubResponse.ofJson(
              200, "{'ok':true,'result':[" + (server.getRequests().isEmpty() ? update : "") + "]}");
        });

    Channels channels = new Channels();
    Channel telegram = new TelegramChannel(transport, url, token, null, Groups.ADDRESSED);
    Model model = Model.async("main", channels.around(provider, Channels.Files.IMAGES));
    Bot bot = channels.connect(Bot.named("support").model(model), telegram, settings -> settings);

    Lull lull = Lull.builder().database(file).bot(bot).start();
    channels.start(lull, "http://127.0.0.1:8080");

    try (lull;
        channels) {
      assertThat(StubHttpServer.awaitResult(reply)).isEqualTo("Hi");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"models.md", "webhooks.md", "channels/README.md"})
  void matchesExampleInDocumentation(String page) {
    String source =
        DocumentationFiles.readFile(
            "lull-connectors/src/test/java/dev/lull/connectors/DocumentationExamplesTest.java");
    List<String> snippets = DocumentationFiles.findCodeBlocks("docs/" + page, "java");

    assertThat(snippets).hasSize(1);
    assertThat(source).containsIgnoringWhitespaces(snippets.get(0));
  }
}
