package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.getSecret;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Attachment;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.Query;
import dev.lull.server.auth.Role;
import dev.lull.spi.SendException;
import dev.lull.view.Run;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** End-to-end tests of the main task of each role. */
class UserJourneyBrowserTest extends AbstractBrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)><i>&amp;</i> 100%/#?";
  private static final String ANSWER_FIELD = "[name=answer]";

  @Test
  void decidesAllDraftsByKeyboard() {
    node.setModelText(DRAFT);
    Run rejected = node.submitDraft("to-reject");
    Run edited = node.submitDraft("to-edit");
    Run approved = node.submitDraft("to-approve");

    browser.loadUrl(proxy.getAddress());
    browser.typeText("#token", "wrong", Keys.ENTER);
    browser.waitForText("dialog .error", "token is unknown");
    browser.replaceText("#token", getSecret(Role.REVIEWER), Keys.ENTER);
    browser.clickControl(By.xpath("//button[span = 'to-approve']"));
    assertThat(browser.getTexts("#bar nav a")).contains("Review").doesNotContain("Dead letters");
    browser.pressKeys("a");
    browser.waitForText("#toast", "Approved to-approve");

    browser.clickControl(By.xpath("//button[span = 'to-edit']"));
    waitUntilActionsResume();
    browser.replaceText(ANSWER_FIELD, "No", Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.waitForText(".sheet div:has(> label > " + ANSWER_FIELD + ") > .error", "5");
    assertThat(node.reloadRun(edited).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);
    browser.pressKeys(" charge", Keys.ESCAPE);
    browser.deleteCookies(); // The session ends in the middle of an edit.
    browser.typeText("#token", getSecret(Role.REVIEWER), Keys.ENTER);
    browser.waitUntil("the dialog to close", () -> browser.getTexts("dialog").isEmpty());
    browser.pressKeys("a");
    browser.waitForText(".sheet h2", "to-reject");

    waitUntilActionsResume();
    browser.pressKeys("r");
    browser.pressKeys("Off topic", Keys.ENTER);
    browser.waitForText("main", "Nothing is waiting for review");

    assertThat(node.reloadRun(approved).output()).hasToString(DRAFT);
    assertThat(node.reloadRun(edited).output()).hasToString(DRAFT.replace("Noted.", "No charge"));
    assertThat(node.reloadRun(edited).reviewedBy()).isEqualTo("the-reviewer");
    assertThat(node.reloadRun(rejected).status()).isEqualTo(Run.Status.REJECTED);
    assertThat(node.reloadRun(rejected).reason()).contains("Off topic");
  }

  @Test
  void findsCauseOfMissingReplyAndRedrives() {
    node.setPermanentModelError("the prompt is too long");
    awaitResult(node.lull.conversation("support", "chat-42").post(Message.of("anyone there?")));
    openConsole("/playground");
    browser.typeText("[type=search]", "chat-4", Keys.ENTER);
    browser.waitForText("h1", "Search");
    browser.clickControl("chat-42");
    browser.waitForText(".verdict", "No reply", "the prompt is too long");

    browser.clickControl("Open its dead letter");
    browser.waitForText("main", "Unanswered messages", "anyone there?");
    node.setModelText("Here now.");
    browser.clickControl("Redrive");
    browser.waitForText(".badge", "Redriven");
    browser.clickControl("chat-42");
    browser.waitForText(".exchange:first-child", "One reply to 1 message", "Here now.");
    browser.waitUntil(
        "removal of the dead letter notice", () -> browser.getTexts(".notice").isEmpty());
  }

  @Test
  void showsFailedSendRedriveAndPauseInExchangeHeading() {
    Conversation conversation = node.lull.conversation("held", "chat-7");
    node.channelError = SendException.rejected("the customer blocked the bot");
    awaitResult(conversation.post(Message.of("hello")));
    openConsole("/playground");
    browser.clickControl("chat-7");
    browser.waitUntil("a call", () -> node.heldModel.calls().size() == 1);
    node.heldModel.lastCall().answer("Hello again.");
    browser.waitForText(".verdict", "Sending the reply failed", "blocked the bot");

    node.channelError = null;
    browser.clickControl("Open its dead letter");
    browser.clickControl("Redrive");
    browser.waitForText(".badge", "Redriven");
    browser.clickControl("chat-7");
    browser.waitForText(".exchange", "arrived after a redrive", "hello", "Hello again.");

    awaitResult(conversation.post(Message.of("a person, please")));
    browser.waitForText(".verdict", "Writing a reply");
    browser.clickControl("Pause the bot");
    browser.waitForText(".verdict", "With a person");
    assertThat(browser.getTexts(".verdict h2"))
        .containsExactly(
            "With a person", "No reply: a person took over", "The reply arrived after a redrive");
  }

  @Test
  void opensDraftFromRunPageAndEditsItAsJson() {
    node.setModelText(DRAFT);
    Run run = node.submitDraft("ticket-8");
    node.submitDraft("ticket-80");
    openConsole("/playground");
    browser.clickControl("ticket-8");
    browser.waitForText(".lanes", "of a budget of 1");
    browser.clickControl("Review the draft");
    browser.clickControl("Edit as JSON");

    browser.replaceText("[name=Output]", "{", Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.waitForText(".error", "Not JSON");
    browser.pressKeys("\"price\": 1.50}", Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.waitForText(".error", "answer");
    browser.pressKeys(Keys.BACK_SPACE, ", \"answer\": \"Paid.\"}");
    browser.clickControl("Approve");
    browser.waitForText("#toast", "Approved ticket-8.");
    assertThat(node.reloadRun(run).output()).hasToString("{\"price\":1.50,\"answer\":\"Paid.\"}");
  }

  @Test
  void paginatesDeadLettersAndClosesThemInBulk() {
    node.setPermanentModelError("no");
    for (int index = 0; index < 28; index++) {
      node.submitDraft("ticket-" + index);
    }
    openConsole("/playground");
    browser.clickControl("Dead letters");
    browser.clickControl("Next page");
    browser.waitForText("main", "First page");
    assertThat(browser.getTexts("tbody tr")).hasSize(3);

    node.setModelText(DRAFT);
    browser.clickControl("This page");
    browser.clickControl("Redrive selected");
    browser.waitForText("#toast", "Redrove 3 dead letters");
    browser.waitForCount("tbody tr", 25);
    assertThat(browser.getUrl()).doesNotContain("after");
    browser.clickControl("Discard all");
    browser.clickControl("Discard");
    browser.waitForText("#toast", "Discarded 25 dead letters");

    assertThat(awaitResult(node.lull.deadLetters().list(Query.all())).items()).isEmpty();
    Query inReviewQuery = Query.all().status(Run.Status.AWAITING_HUMAN_REVIEW);
    browser.waitUntil(
        "3 drafts", () -> awaitResult(node.lull.runs().list(inReviewQuery)).items().size() == 3);
  }

  @Test
  void showsDiscardedDraftInPlayground() {
    openConsole("/playground");
    browser.navigateTo("/playground?bot=held");
    browser.waitForText(".notice", "Replies really go out");
    browser.typeText(".composer input", "where is my order?", Keys.ENTER);
    browser.waitForText(".verdict", "Writing a reply");
    browser.waitUntil("a call", () -> node.heldModel.calls().size() == 1);
    browser.pressKeys("I mean 8472", Keys.ENTER);
    browser.waitUntil("a second call", () -> node.heldModel.calls().size() == 2);
    node.heldModel.lastCall().answer("It arrives on Friday.");

    browser.waitForText(".exchange", "One reply to 2 messages", "1 draft went stale", "on Friday");
    assertThat(browser.getTexts(".lanes .dot")).containsExactly("1", "2", "✕", "✓");
    assertThat(browser.getTexts(".lanes .bar.wait")).hasSize(2);

    browser.clickControl("Open this conversation");
    browser.clickControl("Reply as staff");
    browser.pressKeys("Anything else?", Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.waitForText(".exchange:first-child", "With a person", "the-operator", "Anything else?");
    browser.waitUntil("the staff reply to be sent", () -> node.deliveredTexts.size() == 2);
    assertThat(node.deliveredTexts).containsExactly("It arrives on Friday.", "Anything else?");
    browser.clickControl("Resume the bot");
    browser.clickControl("Pause the bot");
    browser.waitForText(".heading .badge", "Paused");

    browser.clickControl("Overview");
    browser.waitForText(".tiles .card", "Drafts discarded", "1 stale");
  }

  @Test
  void rendersMarkupAsTextInEveryField() {
    node.setPermanentModelError("error " + MARKUP);
    Run deadRun =
        node.submitDraft("dead " + MARKUP, Json.object().put("key " + MARKUP, "input " + MARKUP));
    node.setModelText(Json.object().put("answer", MARKUP).put("field " + MARKUP, 1));
    node.submitDraft("draft " + MARKUP);
    node.setModelText("reply " + MARKUP);
    Conversation conversation = node.lull.conversation("support", "chat " + MARKUP);
    Attachment attachment = Attachment.of("file", null, "javascript:alert(1)", "file " + MARKUP);
    Person sender = Person.of(MARKUP, "name " + MARKUP);
    awaitResult(
        conversation.post(Message.of(MARKUP, "text " + MARKUP).from(sender).attach(attachment)));
    openConsole("/playground");

    browser.clickControl("chat " + MARKUP);
    assertRenderedAsText("chat", "name", "text", "file", "reply");
    browser.navigateTo("/runs");
    assertRenderedAsText("dead", "draft");
    browser.navigateTo("/search?q=" + awaitResult(conversation.view(9)).turns().get(0).id());
    assertRenderedAsText("chat", "reply");
    browser.navigateTo("/search?q=" + deadRun.id());
    assertRenderedAsText("dead", "key", "input", "error");
    browser.clickControl("Open its dead letter");
    browser.waitForText("h1", "Failed run");
    assertRenderedAsText("dead", "key", "input", "error");
    browser.navigateTo("/dead-letters");
    assertRenderedAsText("dead", "error");
    browser.navigateTo("/review");
    assertRenderedAsText("draft", "field");
    browser.navigateTo("/search?q=" + URLEncoder.encode("nothing " + MARKUP, UTF_8));
    assertRenderedAsText("nothing");

    String innerHtmlScript =
        "try { document.body.innerHTML = '<i>'; } catch (e) { arguments[0](e.name); }";
    assertThat(browser.executeAsyncScript(innerHtmlScript))
        .as("the content security policy forbids parsing markup")
        .isEqualTo("TypeError");
  }

  private void assertRenderedAsText(String... fields) {
    for (String field : fields) {
      browser.waitForText("main", field + " " + MARKUP);
    }
    assertThat(browser.getTexts("main img, main i, a[href^=javascript]")).isEmpty();
  }
}
