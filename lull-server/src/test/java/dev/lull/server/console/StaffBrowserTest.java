package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.spi.SendException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Pausing a bot and sending messages from the console. */
class StaffBrowserTest extends AbstractBrowserTest {

  private static final String REPLY_FIELD = "form textarea";

  @Test
  void ignoresRepeatedClickOnPause() {
    node.postAndWaitForCall("chat", Message.of("a person, please"));
    openConsole("/conversations/held/chat");
    // The page itself clicks again, so that the click follows the new label at once on any machine.
    browser.evaluateExpression(
        "new MutationObserver(([{target}], observer) => {"
            + "if (target.hasAttribute('aria-busy')) return;"
            + "observer.disconnect();"
            + "target.click();"
            + "}).observe(document.querySelector('.heading button'), {attributeFilter: ['aria-busy']})");

    proxy.holdResponses("POST .*/pause");
    browser.doubleClick(".heading button");
    proxy.releaseResponses();
    browser.waitForText(".heading button:not([aria-busy], [data-suspended])", "Resume the bot");

    assertThat(awaitResult(node.lull.conversation("held", "chat").view(10)).events())
        .extracting(event -> event.type().name())
        .contains("PAUSED")
        .doesNotContain("RESUMED");
  }

  @Test
  void keepsTextTypedDuringSendAndShowsDeliveryState() {
    awaitResult(node.lull.conversation("held", "chat").pause());
    node.channelError = SendException.rejected("the customer blocked the bot");
    openConsole("/conversations/held/chat");
    browser.clickControl("Reply as staff");
    proxy.holdResponses("POST .*/replies");

    browser.pressKeys("First", SUBMIT_CHORD, "Second");
    browser.waitForText(".outbox", "Sending: First");
    proxy.releaseResponses();
    browser.waitForText(".from-staff", "First", "Not delivered", "blocked the bot");
    assertThat(browser.getValue(REPLY_FIELD)).isEqualTo("Second");

    node.channelError = SendException.notDelivered("the service is down", Duration.ofMinutes(10));
    browser.pressKeys(SUBMIT_CHORD);
    browser.waitForText(".from-staff", "Second", "retrying", "the service is down");
  }

  @Test
  void storesRetriedPlaygroundMessageOnce() {
    openConsole("/playground?bot=held&id=1");
    proxy.failResponses("POST .*/messages");
    browser.typeText(".composer input", "hello", Keys.ENTER);
    browser.waitForText("#toast", "502");

    proxy.releaseResponses();
    browser.pressKeys(Keys.ENTER);
    browser.pressKeys("again", Keys.ENTER);
    browser.waitForText(".exchange", "again");

    assertThat(awaitResult(node.lull.conversation("held", "playground-1").view(10)).messages())
        .extracting(Message::text)
        .containsExactly("hello", "again");
  }

  @Test
  void raisesPausedConversationWhenCustomerWrites() {
    Conversation waiting = node.lull.conversation("held", "waiting");
    awaitResult(waiting.pause());
    awaitResult(node.lull.conversation("held", "without-message").pause());
    openConsole("/conversations");

    awaitResult(waiting.post(Message.of("anyone there?")));
    browser.waitForText("tbody tr:first-child", "waiting", "Waiting for a person");
  }
}
