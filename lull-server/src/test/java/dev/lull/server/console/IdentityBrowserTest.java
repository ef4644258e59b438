package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.server.auth.Role;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A page belongs to the token that is signed in. */
class IdentityBrowserTest extends AbstractBrowserTest {

  private static final String CONVERSATION_ROUTE = "/conversations/held/chat";

  @BeforeEach
  void createConversation() {
    awaitResult(getConversation().pause());
    awaitResult(getConversation().post(Message.of("private text")));
  }

  @Test
  void clearsOtherTabsOnSignOut() {
    openConsole(CONVERSATION_ROUTE);
    browser.runInNewTab(
        () -> {
          browser.loadUrl(proxy.getAddress());
          browser.clickControl("Sign out");
          browser.waitForText("dialog", "Token");
        });

    browser.waitForText("dialog", "Token");
    assertThat((String) browser.evaluateExpression("document.documentElement.textContent"))
        .doesNotContain("private text", "the-operator", "chat");
  }

  @Test
  void dropsPageAndPendingReplyWhenAnotherTokenSignsIn() {
    openConsole(CONVERSATION_ROUTE);
    browser.clickControl("Reply as staff");
    browser.pressKeys("Written by the operator");
    proxy.holdResponses("GET /.*"); // Otherwise a poll could open the dialog first.
    browser.deleteCookies();
    browser.pressKeys(SUBMIT_CHORD);

    browser.waitForText("dialog", "Token");
    proxy.releaseResponses();

    enterToken(Role.CLIENT);
    browser.waitForText("#bar", "the-client");

    assertThat(browser.getTexts("#bar nav a")).doesNotContain("Dead letters");
    assertThat(awaitResult(getConversation().view(10)).messages()).hasSize(1);
  }

  @Test
  void keepsSessionsOfTwoServersOnOneHost(@TempDir Path directory) {
    openConsole(CONVERSATION_ROUTE);
    try (ConsoleNode otherNode = new ConsoleNode(directory.resolve("other.db"))) {
      browser.runInNewTab(
          () -> {
            browser.loadUrl(otherNode.address);
            enterToken(Role.CLIENT);
            browser.clickControl("Sign out");
            browser.waitForText("dialog", "Token");
          });
    }

    awaitResult(getConversation().post(Message.of("still signed in")));
    browser.waitForText(".exchange", "still signed in");
    browser.waitForText("#bar", "the-operator");
  }

  private Conversation getConversation() {
    return node.lull.conversation("held", "chat");
  }
}
