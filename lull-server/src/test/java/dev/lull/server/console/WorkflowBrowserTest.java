package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.RunRequest;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A workflow's run is shown task by task, and each draft is decided separately. */
class WorkflowBrowserTest extends AbstractBrowserTest {
  @Test
  void decidesOnlyTheShownDraftWhenSeveralAwaitReview() {
    node.setModelText(DRAFT);
    Run run = submitTicket(3);
    ConsoleNode.waitUntil(
        "the last draft", () -> getDraftStatus(run, 2) == TaskRun.Status.AWAITING_HUMAN_REVIEW);
    node.submitDraft("of-a-step");
    openConsole("/review?workflow=ticket");
    browser.waitForCount(".queue button", 3);
    browser.waitForText(".sheet", "ticket-1 · draft[0]", "OUTPUT OF CLASSIFY");

    awaitResult(node.lull.runs().approveTask(run.id(), "draft[0]", null, "Ana", null));
    browser.waitForText(".sheet", "Already approved by Ana");
    browser.pressKeys("j");
    browser.waitForText(".sheet h2", "draft[1]");
    browser.clickControl("Approve");
    browser.waitForText("#toast", "Approved ticket-1 · draft[1]");
    assertThat(getDraftStatus(run, 1)).isEqualTo(TaskRun.Status.SUCCEEDED);
    assertThat(getDraftStatus(run, 2)).isEqualTo(TaskRun.Status.AWAITING_HUMAN_REVIEW);

    browser.waitForText(".sheet h2", "draft[2]");
    browser.clickControl("Reject");
    browser.waitForText("#toast", "Rejected ticket-1 · draft[2]");
    assertThat(node.reloadRun(run).status()).isEqualTo(Run.Status.REJECTED);
  }

  @Test
  void showsRedrivesCancelsAndErasesRunWithThousandElements() {
    node.setPermanentModelError("no such model");
    Run run = submitTicket(1000);
    openConsole("/runs?workflow=ticket");
    browser.clickControl("ticket-1");
    browser.waitForText(".task-details", "classify", "Dead", "no such model");
    browser.clickControl("Open its dead letter");
    browser.waitForText(".heading", "Workflow ticket");
    node.setModelText(DRAFT);
    browser.clickControl("Redrive");
    browser.waitForText("#toast", "Redriven");

    browser.navigateTo("/runs/" + run.id());
    browser.waitForText(".node[data-key=draft]", "In review", "0/1,000");
    browser.waitForText(".node[data-key=refund]", "Skipped");
    browser.clickControl("Pending: 993");
    browser.waitForText(".task-details h2", "draft[8]");
    browser.clickControl("Next lanes");
    browser.waitForText(".card", "26 to 50 of 1,004", "since the redrive", "draft[23]");
    browser.waitForCount(".lane button", 25);

    browser.clickControl("Cancel the run");
    browser.clickControl("Yes, cancel it");
    browser.waitForText(".heading .badge", "Cancelled");
    browser.clickControl("Erase the subject");
    browser.clickControl("Erase");
    browser.waitForText("main", "No runs here");
  }

  private Run submitTicket(int questionCount) {
    ObjectNode input = Json.object();
    ArrayNode questions = input.putArray("questions");
    IntStream.range(0, questionCount).forEach(index -> questions.add("Question " + index));
    return node.submitRun(RunRequest.ofWorkflow("ticket", "ticket-1", input));
  }

  private TaskRun.Status getDraftStatus(Run run, int elementIndex) {
    return node.reloadRun(run).tasks().get("draft").elements().get(elementIndex).status();
  }
}
