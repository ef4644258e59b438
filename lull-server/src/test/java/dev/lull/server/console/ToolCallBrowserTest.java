package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.parseJson;
import static dev.lull.server.console.ConsoleNode.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.spi.Answer;
import dev.lull.spi.ToolException;
import dev.lull.view.ToolCall;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tool calls are shown exactly, and a decision applies only to what the reviewer has read. */
class ToolCallBrowserTest extends AbstractBrowserTest {
  private static final JsonNode LARGE_REFUND = parseJson("{'order': '1001', 'amount': 250}");
  private static final JsonNode SMALL_REFUND = parseJson("{'order': '1001', 'amount': 20}");

  @Test
  void requiresConfirmationOfEachChangeBeforeApproval() {
    ToolCall call = requestRefund(LARGE_REFUND, "A colleague will check.");
    openConsole("/conversations/shop/chat");
    browser.waitForCount("#bar a[href='#/review'][data-count='1']", 1);
    browser.clickControl("Review the call");
    browser.waitForText(
        ".sheet", "refund order 1001", "A colleague will check.", "\"amount\": 250");
    waitUntilActionsResume();

    // The page has not received this message, so the server must reject the approval.
    proxy.holdResponses("GET /v1/bots/.*");
    postAndAnswer(Message.of("m2", "wait, it is 1010"), "Noted.");
    browser.clickControl("Approve");
    browser.waitForCount(".sheet[data-state=open]", 1);
    proxy.releaseResponses();
    browser.waitForText("#toast", "Not approved", "has changed");
    browser.waitForText(".changes", "New message: wait, it is 1010");
    browser.clickControl("I have read the changes");
    browser.waitForCount(".changes:empty", 1);

    // The page has received this edit, but the reviewer has not confirmed it.
    awaitResult(getConversation().edit("m2", "no, 1001 is right"));
    browser.waitForText(".changes", "Message edited: no, 1001 is right");
    browser.clickControl("Approve");
    browser.waitForText("#toast", "confirm the changes first");
    assertThat(reloadCall(call).status()).isEqualTo(ToolCall.Status.AWAITING_APPROVAL);
    assertThat(node.refunds).isEmpty();

    browser.clickControl("I have read the changes");
    browser.pressKeys("a");
    browser.waitForText("#toast", "Approved chat");
    node.waitForCall(4).answer("It is refunded.");
    browser.navigateTo("/search?q=" + call.id());
    browser.waitForText(".exchange", "A reply about a tool call", "It is refunded.");
    browser.waitForText(".tool-call", "Succeeded", "Reviewed by", "the-operator");
    assertThat(node.refunds).containsExactly(LARGE_REFUND);
  }

  @Test
  void queuesApprovedCallAgainWhenConversationChangesBeforeItIsSent() {
    ToolCall call = requestRefund(LARGE_REFUND, "A colleague will check.");
    node.refundError = ToolException.notDelivered("no connection", Duration.ofMinutes(5));
    openConsole("/review");
    browser.waitForText(".sheet", "A colleague will check.");
    browser.clickControl("Approve");
    browser.waitForText("main", "Nothing is waiting for review");
    waitUntil(
        "a failed attempt",
        () -> reloadCall(call).status() == ToolCall.Status.QUEUED && node.refunds.size() == 1);

    awaitResult(getConversation().post(Message.of("wait, it is 1010")));
    browser.waitForText(".sheet", "wait, it is 1010", "Since this call was requested");
    assertThat(reloadCall(call).status()).isEqualTo(ToolCall.Status.AWAITING_APPROVAL);
  }

  @Test
  void showsExactArgumentsOfWaitingRunAndRejectsWithReason() {
    JsonNode arguments =
        parseJson(
            "{'order': 12345678901234567891, 'amount': 250.10,"
                + " 'note': '<b>a\\u202eb\\u200b\\udb40\\udc41</b>', 'name': '\\u05d0\\u05d1 12 34'}");
    awaitResult(
        node.lull
            .runs()
            .submit(
                RunRequest.of("agent", "ticket", parseJson("{'title': 'Help'}")), Duration.ZERO));
    node.waitForCall(1).answer(Answer.callTool("refund", arguments));
    ToolCall call = waitForCall(ToolCall.Status.AWAITING_APPROVAL);
    openConsole("/runs/" + call.run());
    browser.waitForText(".heading .badge", "Waiting");
    browser.waitForText(".lane .name", "refund");

    browser.clickControl("Review the call");
    browser.waitForText(
        ".sheet",
        "Help",
        "12345678901234567891",
        "250.10",
        "<b>a\\u202eb\\u200b\\udb40\\udc41</b>");
    assertThat(browser.getTexts(".payload mark")).hasSize(2);
    assertThat(browser.getTexts(".payload bdi")).containsExactly("\u05d0\u05d1");
    waitUntilActionsResume();
    browser.pressKeys("rToo much", Keys.ENTER);
    browser.waitForText("main", "Nothing is waiting for review");

    assertThat(reloadCall(call).status()).isEqualTo(ToolCall.Status.REJECTED);
    assertThat(reloadCall(call).error()).contains("Too much");
    assertThat(node.refunds).isEmpty();
  }

  @Test
  void showsWriteOfDiscardedTurnAndResolvesItFromTimeline() {
    node.refundError = ToolException.unsure("the connection was reset", null);
    awaitResult(getConversation().post(Message.of("refund order 1001")));
    node.waitForCall(1).answer(Answer.callTool("refund", SMALL_REFUND));
    node.waitForCall(2);
    postAndAnswer(Message.of("hello?"), "We are checking.");
    ToolCall call = waitForCall(ToolCall.Status.UNKNOWN);
    openConsole("/conversations/shop/chat");
    browser.waitForText(".verdict", "Outcome unknown: 1 write");
    browser.waitForText(".tool-call", "its turn was discarded", "Unsure", "connection was reset");

    browser.clickControl("Resolve the call");
    browser.clickControl("It succeeded");
    browser.typeText("[name=result]", "Refund 77");
    browser.clickControl("Resolve");
    browser.waitForText(".tool-call", "Succeeded", "Refund 77", "Resolved by");
    assertThat(reloadCall(call).result().asText()).isEqualTo("Refund 77");
    assertThat(node.refunds).hasSize(1);
  }

  @Test
  void offersOnlyResolutionForDeadLetterOfUnknownCall() {
    node.refundError = ToolException.unsure("the connection was reset", null);
    ToolCall call = requestRefund(SMALL_REFUND, "We are checking.");
    openConsole("/overview");
    browser.waitForText(".notice", "Tool calls with an unknown outcome: 1");
    browser.waitForText(".tiles .card", "Unknown outcomes", "1 write");

    browser.clickControl("Resolve them");
    browser.waitForText("tbody tr", "Tool call with an unknown outcome");
    assertThat(browser.getTexts("main button, main [type=checkbox]")).isEmpty();
    browser.clickControl("chat");
    browser.waitForText(".card", "Call of refund", "\"amount\": 20");
    assertThat(browser.getTexts("main button")).containsExactly("Resolve the call");

    browser.clickControl("Resolve the call");
    browser.clickControl("It had no effect, and the model may request it again");
    browser.clickControl("Resolve");
    browser.waitForText(".heading .badge", "Resolved");
    assertThat(reloadCall(call).status()).isEqualTo(ToolCall.Status.FAILED);
  }

  /** Plays one turn that calls the tool and then replies. */
  private ToolCall requestRefund(JsonNode arguments, String reply) {
    awaitResult(getConversation().post(Message.of("refund order 1001")));
    node.waitForCall(1).answer(Answer.callTool("refund", arguments));
    node.waitForCall(2).answer(reply);
    waitUntilIdle();
    return listCalls(null).get(0);
  }

  private void postAndAnswer(Message message, String reply) {
    int callCount = node.heldModel.calls().size();
    awaitResult(getConversation().post(message));
    node.waitForCall(callCount + 1).answer(reply);
    waitUntilIdle();
  }

  private void waitUntilIdle() {
    waitUntil("the turn to end", () -> awaitResult(getConversation().view(1)).openTurn() == null);
  }

  private ToolCall waitForCall(ToolCall.Status status) {
    waitUntil("a call with status " + status, () -> !listCalls(status).isEmpty());
    return listCalls(status).get(0);
  }

  private List<ToolCall> listCalls(ToolCall.Status status) {
    return awaitResult(node.lull.toolCalls().list(status, Query.all())).items();
  }

  private ToolCall reloadCall(ToolCall call) {
    return awaitResult(node.lull.toolCalls().get(call.id()));
  }

  private Conversation getConversation() {
    return node.lull.conversation("shop", "chat");
  }
}
