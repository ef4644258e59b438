package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import dev.lull.Message;
import dev.lull.spi.SendException;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Bulk actions state what they do, and act only on the dead letters that they counted. */
class DeadLetterBrowserTest extends AbstractBrowserTest {

  @Test
  void discardsOnlyCountedLettersAndSkipsPinned() {
    DeadLetter pinned = node.createPinnedDeadLetter("refund");
    node.setPermanentModelError("invalid request");
    node.submitDraft("counted-1");
    node.submitDraft("counted-2");
    openConsole("/dead-letters");

    browser.clickControl("Discard all");
    browser.waitForText("dialog", "Discard 2 dead letters", "Skipped: 1 dead letter");
    node.submitDraft("filed-later");
    browser.clickControl("Discard");
    browser.waitForText("#toast", "Discarded 2 dead letters", "Skipped: 1 dead letter");
    assertThat(node.listDeadLetters())
        .extracting(DeadLetter::subject)
        .containsExactly("filed-later", null);

    browser.clickControl("refund");
    browser.waitForText(".notice", "may have acted", "Bulk actions skip");
    awaitResult(node.lull.deadLetters().discard(pinned.id(), "Dana"));
    browser.waitForText("main", "Discarded", "Closed by", "Dana");
  }

  @Test
  void warnsBeforeRedrivingSendThatMayHaveArrived() {
    node.channelError = SendException.unsure("the connection was reset", null);
    node.postAndWaitForCall("chat", Message.of("hello")).answer("Hello.");
    waitUntil("a dead letter", () -> node.listDeadLetters().size() == 1);
    node.channelError = null;
    openConsole("/dead-letters");

    browser.clickControl("This page");
    browser.clickControl("Redrive selected");
    browser.waitForText("dialog", "Redrive 1 dead letter?", "may have arrived");
    assertThat(node.deliveredTexts).isEmpty();
    browser.clickControl("Redrive");
    waitUntil("the redriven send", () -> node.deliveredTexts.equals(List.of("Hello.")));
  }

  @Test
  void showsLetterThatFailsAgainAndMeasuresFreshBudget() {
    node.setPermanentModelError("first error");
    String imageUrl = "data:image/png;base64," + "QUJD".repeat(1000);
    Run run = node.submitDraft("ticket", Json.object().put("image", imageUrl));
    openConsole("/dead-letters");
    node.setPermanentModelError("second error");

    browser.clickControl("Redrive all");
    browser.clickControl("Redrive");
    browser.waitForText("tbody tr", "ticket", "second error");

    browser.navigateTo("/runs/" + run.id());
    browser.waitForText(".lanes", "since the redrive");
    assertThat(browser.getTexts(".lane .name")).containsExactly("Budget", "2. main");
    assertThat(browser.getTexts("main").get(0))
        .contains("base64,… (3,000 bytes)")
        .doesNotContain("QUJD");
  }
}
