package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Runs {@code examples/web-chat}, with the page and the server on different origins. */
class WebChatBrowserTest extends AbstractBrowserTest {
  private static final Path EXAMPLE = Path.of("..", "examples", "web-chat");
  private static final String MARKUP = "<b>Hello</b>";

  @Test
  void chatsAcrossOriginsAndResumesAfterRestart(@TempDir Path directory) throws IOException {
    Path config = Files.copy(EXAMPLE.resolve("lull.yaml"), directory.resolve("lull.yaml"));
    try (StubHttpServer site = new StubHttpServer();
        StubHttpServer bot =
            new StubHttpServer()
                .respondWith(StubResponse.ofJson(200, "{'output': '" + MARKUP + "'}"))) {
      Map<String, String> environment =
          new HashMap<>(
              Map.of("LULL_PORT", "0", "BOT_URL", bot.getUrl(), "PAGE_ORIGIN", site.getUrl()));
      try (Server server = Server.start(config, environment)) {
        environment.put("LULL_PORT", String.valueOf(server.getUrl().getPort()));
        openPage(site, server, Files.readString(directory.resolve("lull.token")).strip());
        browser.typeText("#text", "Where is my parcel?", Keys.ENTER);
        browser.waitForText(".assistant", MARKUP);
      }
      browser.typeText("#text", "Still there?", Keys.ENTER);
      browser.waitForText("#status", "Not ");
      browser.waitUntil(
          "the restored text", () -> browser.getValue("#text").equals("Still there?"));

      try (Server server = Server.start(config, environment)) {
        Conversation conversation = server.getLull().conversation("support", "visitor");
        awaitResult(conversation.replyAsStaff(Message.of("s", "Ann here"), true));
        browser.waitForText(".staff", "Ann here");
        browser.clickControl("Send");
        browser.waitForText(".user", "Still there?");
        List<Message> messages = awaitResult(conversation.view(10)).messages();
        awaitResult(conversation.edit(messages.get(3).id(), "Edited"));
        awaitResult(conversation.deleteMessage(messages.get(0).id()));
        browser.waitForCount("#messages p", 3);

        assertThat(browser.getTexts("#messages p")).containsExactly(MARKUP, "Ann here", "Edited");
        assertThat(messages.get(0).sender()).isEqualTo(Person.of("7", null));
      }
    }
  }

  private void openPage(StubHttpServer site, Server server, String operatorSecret)
      throws IOException {
    String page =
        Files.readString(EXAMPLE.resolve("public/index.html"))
            .replace("http://127.0.0.1:8080", server.getUrl().toString());
    site.respondWith(StubResponse.ofBytes(200, "text/html", page.getBytes(UTF_8)));
    HttpRequestSpec request =
        HttpRequestSpec.post(
                HttpUrl.parse(server.getUrl() + "/v1/bots/support/conversations/visitor/tokens"))
            .setBearerToken(operatorSecret)
            .setJsonBody(Json.parse("{\"sender\": {\"id\": \"7\"}}"));
    String token =
        awaitResult(site.getTransport().send(request)).parseJson().required("token").asText();
    browser.loadUrl(site.getUrl() + "/#conversation=visitor&token=" + token);
  }
}
