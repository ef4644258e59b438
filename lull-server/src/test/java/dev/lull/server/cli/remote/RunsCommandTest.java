package dev.lull.server.cli.remote;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.connectors.testing.StubResponse;
import org.junit.jupiter.api.Test;

class RunsCommandTest extends AbstractRemoteCommandTest {
  @Test
  void exitsWith0OnlyWhenRunHasOutput() {
    assertThat(runCommand("runs", "submit", "plain", "good", "{}").assertExitCode(0).out)
        .containsPattern("status +SUCCEEDED")
        .containsPattern("output +fine")
        .containsPattern("main +OK");

    model.respondWith(StubResponse.ofStatus(400));
    assertThat(runCommand("runs", "submit", "plain", "bad", "{}").assertExitCode(6).out)
        .contains("PERMANENT");

    model.respondWith(StubResponse.neverRespond());
    runCommand("runs", "submit", "plain", "slow", "{}", "--wait", "0").assertExitCode(7);
    assertThat(model.awaitRequest(2).getMethod()).isEqualTo("POST");
  }

  @Test
  void preservesDecimalsAndAccentsFromStandardInput() {
    String input = "{\"price\":1.10,\"name\":\"Zoë\"}";
    CommandResult submitted =
        runWithInput(input, "runs", "submit", "plain", "@a/b ?", "-", "--version", "3", "--json");

    assertThat(submitted.assertExitCode(0).out).contains("\"price\":1.10", "Zoë").hasLineCount(1);
    assertThat(submitted.parseJson().path("key").asText()).isEqualTo("@a/b ?:plain:v3");
  }

  @Test
  void rejectsInvalidInputWithoutModelCall() {
    assertThat(runCommand("runs", "submit", "plain", "s", "{oops").assertExitCode(1).err)
        .contains("not JSON");
    assertThat(runCommand("runs", "submit", "nope", "s", "{}").assertExitCode(1).err)
        .contains("nope");
    assertThat(runCommand("runs", "submit", "plain", "s", "{}", "--wait=5").assertExitCode(2).err)
        .contains("no unit");
    assertThat(runCommand("runs", "show", "").assertExitCode(1).err).contains("is empty");
    assertThat(model.getRequests()).isEmpty();
  }

  @Test
  void approvesValidEditAndRejectsDraft() {
    model.respondWith(createOutputResponse("{\"n\": 1}"));
    String first = submitDraft("first");
    String second = submitDraft("second");
    assertThat(
            runCommand("runs", "list", "--status", "awaiting_human_review").assertExitCode(0).out)
        .contains(first, second);

    assertThat(runCommand("runs", "approve", first, "--output", "{}").assertExitCode(1).err)
        .contains("$");
    assertThat(runCommand("runs", "approve", first, "--output", "null").assertExitCode(1).err)
        .contains("null");
    JsonNode approved =
        runCommand("runs", "approve", first, "--output", "{\"n\":2}", "--by", "ann", "--json")
            .parseJson();
    assertThat(approved.path("output")).isEqualTo(Json.parse("{\"n\":2}"));
    assertThat(approved.path("reviewed_by").asText()).isEqualTo("ann");
    assertThat(runCommand("runs", "show", first).out).containsPattern("reviewer_token +ops");

    runCommand("runs", "reject", second, "--reason", "too curt").assertExitCode(0);
    assertThat(runCommand("runs", "show", second).out).contains("REJECTED", "too curt", "ops");
    runCommand("runs", "approve", second).assertExitCode(1);
  }

  @Test
  void printsListAsTableOrJsonPage() {
    runCommand("runs", "submit", "other", "page-1", "{}").assertExitCode(0);
    runCommand("runs", "submit", "other", "page-2", "{}").assertExitCode(0);

    CommandResult table =
        runCommand("runs", "list", "--step", "other", "--limit", "1").assertExitCode(0);
    assertThat(table.out).matches("ID +FLOW +STATUS +UPDATED +VERSION +SUBJECT\\Rrun_.*\\R");
    String cursor = table.err.strip().replaceFirst(".*--after ", "");
    JsonNode nextPage =
        runCommand("runs", "--json", "list", "--step", "other", "--after", cursor).parseJson();
    assertThat(nextPage.path("items")).hasSize(1);
    assertThat(table.out).doesNotContain(nextPage.at("/items/0/id").asText());
    assertThat(runCommand("runs", "list", "--search", "none").out).startsWith("No runs.");
    assertThat(runCommand("runs").assertExitCode(0).out).contains("page-1", "page-2");
  }

  @Test
  void listsRunWithInputOfMaxDepth() {
    int depth = Limits.JSON_DEPTH - 1;
    runCommand("runs", "submit", "plain", "deep", "[".repeat(depth) + "]".repeat(depth))
        .assertExitCode(0);

    assertThat(runCommand("runs", "list", "--search", "deep").assertExitCode(0).out)
        .contains("SUCCEEDED");
  }

  @Test
  void escapesControlCharactersInTextAndJsonOutput() {
    model.respondWith(createOutputResponse(CONTROL_SEQUENCES));
    CommandResult submitted =
        runCommand("runs", "submit", "plain", "x" + CONTROL_SEQUENCES, "{}", "--json")
            .assertExitCode(0);
    String id = submitted.parseJson().path("id").asText();

    assertThat(submitted.parseJson().path("output").asText()).isEqualTo(CONTROL_SEQUENCES);
    assertThat(submitted.out).matches(NO_CONTROL_CHARACTERS);
    assertThat(runCommand("runs", "show", id).out)
        .matches(NO_CONTROL_CHARACTERS)
        .contains("a\\u001b[2J");
    assertThat(runCommand("runs").out).matches(NO_CONTROL_CHARACTERS);
    assertThat(runCommand("runs", "submit", CONTROL_SEQUENCES, "s", "{}").assertExitCode(1).err)
        .matches(NO_CONTROL_CHARACTERS);
  }

  @Test
  void reviewsTasksAndPostsEventOfWorkflow() {
    model.respondWith(createOutputResponse("{\"n\": 1}"));
    tool.respondWith(StubResponse.ofJson(200, "{'closed': true}"));
    String[] submit = {"runs", "submit", "batch", "b1", "[1, 2]", "--json"};
    String id = runCommand(submit).assertExitCode(7).parseJson().get("id").asText();
    waitUntil(
        "both drafts",
        () -> TaskFormatter.listDraftNames(runCommand(submit).parseJson()).size() == 2);

    assertThat(runCommand("runs", "list", "--workflow", "batch").out)
        .containsPattern(id + " +batch");
    assertThat(runCommand("runs", "show", id).out)
        .containsPattern("write\\[1] +STEP +draft +AWAITING_HUMAN_REVIEW +1 +\\{\"n\":1}")
        .containsPattern("payment +WAIT_FOR +paid +PENDING");
    assertThat(runCommand("runs", "show", id, "--task", "write[1]").out)
        .containsPattern("main +OK");
    assertThat(runCommand("runs", "show", id, "--task", "nope").assertExitCode(1).err)
        .contains("no task nope");

    runCommand("runs", "approve", id, "--task", "write[0]").assertExitCode(0);
    assertThat(runCommand("runs", "approve", id).assertExitCode(2).err)
        .contains("needs --task", "write[1]");
    runCommand("runs", "approve", id, "--task", "write[1]").assertExitCode(0);
    runCommand("runs", "event", id, "paid", "{\"order\": \"A1\"}").assertExitCode(0);

    runCommand(submit).assertExitCode(0);
    assertThat(runCommand("runs", "show", id).out).containsPattern("tool_\\w+ .*cancel.*A1");
  }

  @Test
  void listsDeadLettersOfWorkflow() {
    model.respondWith(StubResponse.ofStatus(400));
    runCommand("runs", "submit", "workflow:failing", "f1", "{}").assertExitCode(6);

    assertThat(runCommand("dead-letters", "list", "--workflow", "failing").out)
        .containsPattern("failing .* f1 +task only: ");
    assertThat(runCommand("dead-letters", "list", "--workflow", "batch").out).startsWith("No open");
  }

  @Test
  void cancelsAndErasesRuns() {
    model.respondWith(createOutputResponse("{\"n\": 1}"));
    String id = submitDraft("normal");
    runCommand("runs", "submit", "draft", "low", "{}", "--priority", "low", "--no-notify")
        .assertExitCode(7);

    runCommand("runs", "cancel").assertExitCode(2);
    runCommand("runs", "cancel", id, "--step", "draft").assertExitCode(2);
    runCommand("runs", "cancel", id, "--priority", "low").assertExitCode(2);
    assertThat(runCommand("runs", "cancel", "--step", "draft", "--priority", "low").out)
        .startsWith("Runs cancelled: 1");
    assertThat(runCommand("runs", "cancel", id).assertExitCode(0).out)
        .containsPattern("status +CANCELLED");
    runCommand("runs", "submit", "draft", "normal", "{}").assertExitCode(6);

    runCommand("runs", "erase", id).assertExitCode(0);
    assertThat(runCommand("runs", "erase", id).assertExitCode(1).err).contains("there is no run");
  }

  private static String submitDraft(String subject) {
    return runCommand("runs", "submit", "draft", subject, "{}", "--json")
        .assertExitCode(7)
        .parseJson()
        .get("id")
        .asText();
  }
}
