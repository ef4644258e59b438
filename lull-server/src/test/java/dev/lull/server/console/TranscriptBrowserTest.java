package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Attachment;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.spi.Answer;
import dev.lull.testing.HeldCall;
import dev.lull.view.Outcome;
import dev.lull.view.Turn;
import dev.lull.view.Usage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** A conversation's page shows what happened to each message. */
class TranscriptBrowserTest extends AbstractBrowserTest {

  private static final String ROUTE = "/conversations/held/chat";

  @Test
  void linksReplyToMessageOfDeadTurnAndMarksEdit() {
    node.postAndWaitForCall("chat", Message.of("m1", "first question")).fail(Outcome.REFUSED);
    waitUntil("a dead letter", () -> node.listDeadLetters().size() == 1);
    node.postAndWaitForCall("chat", Message.of("second question")).answer("Both answers.");
    openConsole(ROUTE);

    browser.waitForText(
        ".exchange:first-child",
        "One reply to 2 messages",
        "Answers message 1 and 1 earlier message “first question”");
    browser.waitForText(".exchange:last-child .verdict h2", "Answered by a later reply");

    browser.clickControl(By.cssSelector(".exchange:last-child summary"));
    awaitResult(getConversation().edit("m1", "corrected question"));
    browser.waitForText(
        ".exchange:last-child .from-user", "corrected question", "after it was answered");
    assertThat(browser.getTexts(".exchange:first-child :is(.from-user .message-status, .aside)"))
        .isEmpty();
    browser.waitForText(".from-assistant", "(edited since)");
    assertThat(browser.hasFocus("details[open] > summary")).isTrue();
  }

  @Test
  void linksEachOfTwoRepliesToItsMessage() {
    HeldCall firstCall = node.postAndWaitForCall("chat", Message.of("refund order 1001"));
    node.pinOpenTurn("chat");
    awaitResult(getConversation().post(Message.of("and a person, please")));
    firstCall.answer("Refunded.");
    node.waitForCall(2).answer(Answer.of("A colleague will write.").thenPause());
    openConsole(ROUTE);

    browser.waitForText(".verdict h2", "2 replies to 2 messages");
    assertThat(browser.getTexts(".from-assistant .message-status"))
        .containsExactly("Answers message 1", "Answers message 2");
    browser.waitForText(".aside", "The bot handed over to a person");
  }

  @Test
  void showsCostOfLateAnswerAndLaterDeliveryFailure() {
    HeldCall staleCall = node.postAndWaitForCall("chat", Message.of("order 1001"));
    HeldCall currentCall = node.postAndWaitForCall("chat", Message.of("no, 1002"));
    staleCall.answer(Answer.of("Stale.").withUsage(Usage.of(200, 50)));
    currentCall.answer("Current.");
    openConsole(ROUTE);

    browser.clickControl("Calls and sends");
    browser.waitForText("details tr", "200 in, 50 out", "0.25");
    browser.waitForText(".from-assistant", "Current.");

    String replyId = awaitResult(getConversation().view(10)).messages().get(2).id();
    awaitResult(getConversation().reportUndelivered(replyId, 0, "the number is invalid"));
    browser.waitForText(".verdict", "did not deliver", "number is invalid");
  }

  @Test
  void marksOmittedMessageAndDoesNotCountItAsAnswered() {
    node.postAndWaitForCall("chat", Message.of("rejected text")).fail(Outcome.REFUSED);
    waitUntil("a dead letter", () -> node.listDeadLetters().size() == 1);
    node.postAndWaitForCall("chat", Message.of("harmless text")).fail(Outcome.REFUSED);
    node.waitForCall(3).answer("Hello.");
    openConsole(ROUTE);

    browser.waitForText(".exchange:first-child", "One reply to 1 message", "Hello.");
    browser.waitForText(
        ".exchange:last-child", "No reply", "rejected text", "Left out of the prompt");
    assertThat(browser.getTexts(".from-assistant .message-status"))
        .containsExactly("Answers message 1");
  }

  @Test
  void showsReasonOfSuppressedTurn() {
    // After a reply of this length, a message within 60 s counts as automatic.
    node.setModelText("x".repeat(600));
    Conversation conversation = node.lull.conversation("support", "chat");
    waitUntil(
        "a suppressed turn",
        () -> postAndWaitForResult(conversation, "Out of office") == Turn.Result.SUPPRESSED);
    openConsole("/conversations/support/chat");

    browser.waitForText(
        ".exchange:first-child .verdict", "No reply: no model was called", "15 replies");
  }

  @Test
  void namesEditAndDeletionAsCausesOfDiscardedDrafts() {
    node.postAndWaitForCall("chat", Message.of("m1", "order 1001"));
    awaitResult(getConversation().edit("m1", "order 1002"));
    node.waitForCall(2);
    awaitResult(getConversation().deleteMessage("m1"));
    openConsole(ROUTE);

    browser.waitForText(
        ".exchange", "discarded: a message was edited", "discarded: a message was deleted");
  }

  @Test
  void stopsWaitingForDeletedMessage() {
    node.postAndWaitForCall("chat", Message.of("m1", "my card number"));
    awaitResult(getConversation().deleteMessage("m1"));
    openConsole(ROUTE);

    browser.waitForText(".exchange", "No reply: the message was deleted", "Deleted message");
    assertThat(browser.getTexts("main").get(0)).doesNotContain("my card number");
  }

  @Test
  void loadsEarlierEventsPastReadLimit() {
    awaitResult(getConversation().pause());
    Attachment image =
        Attachment.of("image", null, "data:image/png;base64," + "A".repeat(1_500_000), null);
    for (int index = 0; index < 5; index++) {
      awaitResult(getConversation().post(Message.of("photo " + index).attach(image)));
    }
    openConsole(ROUTE);
    assertThat(browser.getTexts(".exchange").toString()).doesNotContain("photo 0");

    browser.clickControl("Show earlier exchanges");
    browser.waitForText(".exchange", "photo 0", "photo 4");
    awaitResult(getConversation().post(Message.of("latest")));
    browser.waitForText(".exchange", "photo 0", "latest");
    assertThat(browser.getTexts(".from-user")).hasSize(6);
  }

  @Test
  void wrapsLongSenderNameAtPhoneWidth() {
    node.postAndWaitForCall("chat", Message.of("hello").from(Person.of("1", "Name".repeat(100))))
        .answer("Hello.");
    openConsole(ROUTE);
    browser.waitForText(".from-assistant", "Hello.");

    // Chromium's narrowest window selects the phone layout, but is wider than a phone.
    browser.setWindowWidth(500);
    browser.evaluateExpression("document.body.style.width = '320px'");
    Object contentWidth = browser.evaluateExpression("document.querySelector('main').scrollWidth");
    browser.setWindowWidth(1280);

    assertThat(contentWidth).isEqualTo(320L);
  }

  private static Turn.Result postAndWaitForResult(Conversation conversation, String text) {
    awaitResult(conversation.post(Message.of(text)));
    return ConsoleNode.createPoller()
        .until(
            () -> awaitResult(conversation.view(1)),
            view -> view.summary().unanswered() == 0 && view.openTurn() == null)
        .turns()
        .get(0)
        .outcome();
  }

  private Conversation getConversation() {
    return node.lull.conversation("held", "chat");
  }

  @Test
  void showsVoiceTranscriptAndDraftInPlayground() {
    node.setModelText("<b>spoken</b>");
    openConsole("/playground?bot=live&id=1");
    Attachment audio = Attachment.of("audio", null, "data:audio/ogg;base64,AAAA", null);
    awaitResult(
        node.lull
            .conversation("live", "playground-1")
            .post(Message.of("listen").withAttachments(List.of(audio))));
    browser.waitForText(".from-user", "Transcript: <b>spoken</b>");

    HeldCall call = node.waitForCall(1);
    call.request().streamListener().onText("<i>Hel");
    call.request().streamListener().onText("lo");
    browser.waitForText(".draft", "<i>Hello");
    call.answer("<i>Hello there");
    browser.waitForText(".from-assistant", "<i>Hello there");
    browser.waitForCount(".draft[hidden]", 1);
  }
}
