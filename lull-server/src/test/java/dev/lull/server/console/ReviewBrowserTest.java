package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.RunRequest;
import dev.lull.spi.Answer;
import dev.lull.view.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A decision applies only to the draft that the reviewer saw. */
class ReviewBrowserTest extends AbstractBrowserTest {

  private static final String REASON_FIELD = ".sheet footer input";

  @BeforeEach
  void setDraftAnswer() {
    node.setModelText(DRAFT);
  }

  @Test
  void keepsFocusInReasonFieldWhenApprovalCompletes() {
    Run unread = node.submitDraft("unread");
    openConsole("/review?run=" + node.submitDraft("read").id());
    proxy.holdResponses("POST .*/approve");

    browser.pressKeys("a");
    browser.waitForText(".decision", "Approving");
    browser.pressKeys("rbad");
    proxy.releaseResponses();
    browser.waitForText(".decision", "Approved by you");
    browser.pressKeys(" answer", Keys.ENTER);

    assertThat(browser.hasFocus(REASON_FIELD)).isTrue();
    assertThat(browser.getValue(REASON_FIELD)).isEqualTo("bad answer");
    browser.pressKeys(Keys.ESCAPE, "j");
    browser.waitForText(".sheet h2", "unread");
    assertThat(node.reloadRun(unread).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);
  }

  @Test
  void ignoresRepeatedKeyUntilNextDraftHasBeenVisible() {
    Run second = node.submitDraft("second");
    openConsole("/review?run=" + node.submitDraft("first").id());
    // The page itself repeats the key, so that it follows the next draft at once on any machine.
    browser.evaluateExpression(
        "new MutationObserver((_, observer) => {"
            + "if (document.querySelector('.sheet h2').textContent !== 'second') return;"
            + "observer.disconnect();"
            + "document.activeElement.dispatchEvent("
            + "new KeyboardEvent('keydown', {key: 'a', bubbles: true}));"
            + "}).observe(document.body, {childList: true, subtree: true})");

    proxy.holdResponses("POST .*/approve");
    browser.pressKeys("aa");
    proxy.releaseResponses();
    browser.waitForText(".sheet", "second", "Not applied");
    assertThat(node.reloadRun(second).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);

    waitUntilActionsResume();
    browser.pressKeys("a");
    browser.waitForText("#toast", "Approved second");
  }

  @Test
  void asksBeforeApprovingEmptiedText() {
    node.setModelText("Hello.");
    Run run = node.submitRun(RunRequest.of("text", "greeting", parseJson("{}")));
    openConsole("/review");

    browser.replaceText("[name=Output]", SUBMIT_CHORD);
    browser.waitForText("dialog", "Approve an empty text?");
    browser.clickControl("Cancel");
    browser.waitForCount(".sheet[data-state=open]", 1);
    assertThat(node.reloadRun(run).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);

    browser.clickControl("Approve");
    browser.clickControl("Approve anyway");
    browser.waitForText("#toast", "Approved greeting");
    assertThat(node.reloadRun(run).output().asText()).isEmpty();
  }

  @Test
  void scrollsToSchemaErrorAndKeepsEditAcrossFilters() {
    ObjectNode draft = Json.object().put("priority", "low");
    for (int index = 0; index < 20; index++) {
      draft.put("field" + index, "text");
    }
    node.setModelText(draft.put("answer", "Noted."));
    node.submitDraft("long");
    openConsole("/review");
    assertThat(browser.getTexts("select[name=priority] option")).containsExactly("low", "urgent");

    browser.replaceText("[name=answer]", "No");
    browser.navigateTo("/review?step=text");
    browser.waitForText("main", "Nothing is waiting for review");
    browser.navigateTo("/review?step=draft");
    browser.waitForText(".sheet h2", "long");
    assertThat(browser.getValue("[name=answer]")).isEqualTo("No");

    browser.pressKeys("a");
    browser.waitForText(".error", "5");
    String errorBottom =
        "document.querySelector('.error:not(:empty)').getBoundingClientRect().bottom";
    String footerTop = "document.querySelector('.sheet footer').getBoundingClientRect().top";
    assertThat(
            browser.evaluateExpression(
                errorBottom + " <= Math.min(innerHeight, " + footerTop + ")"))
        .isEqualTo(true);
  }

  @Test
  void namesFirstReviewerWhenDecisionIsRepeated() {
    Run run = node.submitDraft("ticket");
    openConsole("/review");
    proxy.holdResponses("GET /v1/runs"); // Otherwise a poll could report the decision first.
    awaitResult(node.lull.runs().reject(run.id(), "iPhone is out of scope", "Dana"));

    browser.pressKeys("rOff topic", Keys.ENTER);
    browser.waitForText("#toast", "did not change ticket", "Already rejected by Dana");
    assertThat(browser.getValue(REASON_FIELD)).isEqualTo("Off topic");

    browser.clickControl("ticket");
    browser.waitForText(".notice", "Reason: iPhone is out of scope");
  }

  @Test
  void reportsEarlierApprovalWithSameToken() {
    Run run = node.submitDraft("ticket");
    openConsole("/review");
    proxy.holdResponses("GET /v1/runs"); // Otherwise a poll could report the decision first.
    awaitResult(node.lull.runs().approve(run.id(), null, "the-operator"));

    browser.pressKeys("a");
    browser.waitForText("#toast", "did not change ticket", "Already approved by the-operator");
  }

  @Test
  void showsStoredDecisionWhenItsResponseIsLost() {
    node.submitDraft("ticket");
    openConsole("/review");
    proxy.holdResponses("POST .*/approve");

    browser.pressKeys("a");
    browser.waitForCount(".queue button", 0);
    proxy.failResponses("POST .*/approve");
    browser.waitForText(".decision", "Already approved by the-operator");
  }

  @Test
  void removesDraftsDecidedByOthersFromLongQueue() {
    List<Run> runs = new ArrayList<>();
    for (int index = 0; index < 30; index++) {
      runs.add(node.submitDraft("ticket-" + index + "."));
    }
    openConsole("/review?run=" + runs.get(29).id());

    awaitResult(node.lull.runs().approve(runs.get(28).id(), null, "Dana"));
    awaitResult(node.lull.runs().approve(runs.get(29).id(), null, "Dana"));
    browser.waitForText(".sheet", "ticket-29.", "Already approved by Dana");
    browser.waitUntil(
        "ticket-28 to leave the queue",
        () -> !browser.getTexts(".queue").get(0).contains("ticket-28."));

    browser.clickControl("Next page");
    browser.waitForCount(".queue button", 3);
    runs.subList(0, 3)
        .forEach(run -> awaitResult(node.lull.runs().approve(run.id(), null, "Dana")));
    browser.waitForCount(".queue button", 25);
    assertThat(browser.getUrl()).doesNotContain("after");
  }

  @Test
  void showsToolCallsAndReleasesThemWithUneditedDraft() {
    node.setModelAnswer(
        Answer.of("One moment.")
            .withToolCalls(
                parseJson(
                    "[{'id': 'call_1', 'type': 'function', 'function': {'name': 'refund', 'arguments': '{}'}}]")));
    ObjectNode request =
        (ObjectNode)
            parseJson(
                "{'messages': [{'role': 'user', 'content': 'Refund me'}],"
                    + "'tools': [{'type': 'function', 'function': {'name': 'refund'}}]}");
    Run run = node.submitRun(RunRequest.ofChat("text", "chat", request));
    openConsole("/review");

    browser.waitForText(".tool-calls", "refund", "An edit replaces them");
    browser.pressKeys("a");
    browser.waitForText("#toast", "Approved chat");
    assertThat(node.reloadRun(run).toolCalls()).hasSize(1);
  }
}
