package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ToolCallsCommandTest extends AbstractRemoteCommandTest {
  private static final Pattern CALL_ID = Pattern.compile("tool_[a-z][0-9a-f]+_\\d+");

  @Test
  void approvesCallOfBotOnlyWithShownVersion() {
    model.respondWith(createToolCallResponse("refund"), createOutputResponse("pending"));
    String chat =
        runWithInput("refund it", "chat", "--conversation", "a/1", "--sender", "ann")
            .assertExitCode(0)
            .out;
    String id = findCallId(chat);
    assertThat(chat)
        .containsOnlyOnce("AWAITING_APPROVAL: refund")
        .endsWith("bot> pending\n")
        .matches(NO_CONTROL_CHARACTERS);

    assertThat(runCommand("tool-calls", "approve", id).assertExitCode(2).err)
        .contains("needs --version");
    String[] staleApproval = findApproveArguments(runCommand("tool-calls", "show", id).out);
    runWithInput("no, wait", "chat", "--conversation", "a/1").assertExitCode(0);
    assertThat(runCommand(staleApproval).assertExitCode(1).err).contains("version");
    assertThat(tool.getRequests()).isEmpty();

    String shown = runCommand("tool-calls", "show", id).assertExitCode(0).out;
    assertThat(shown)
        .startsWith("user> refund it\nbot> pending\nuser> no, wait\n")
        .matches(NO_CONTROL_CHARACTERS);
    assertThat(runCommand(findApproveArguments(shown)).assertExitCode(0).out)
        .containsPattern("reviewed_by +ops");
    assertThat(tool.awaitRequest(0).parseJson().at("/sender/id").asText()).isEqualTo("ann");
    model.awaitRequest(3);
  }

  @Test
  void rejectsCallOfWaitingRun() {
    model.respondWith(createToolCallResponse("refund"), createOutputResponse("done"));
    CommandResult waiting = submitRun("rejected").assertExitCode(7);
    String id = findCallId(waiting.out);
    assertThat(waiting.out)
        .containsPattern("status +WAITING")
        .containsPattern("refund +AWAITING_APPROVAL");
    assertThat(waiting.err).contains("lull tool-calls show");
    assertThat(
            runCommand("tool-calls", "list", "--step", "acting", "--status", "awaiting_approval")
                .out)
        .contains(id)
        .hasLineCount(2);
    assertThat(runCommand("tool-calls", "show", id).out)
        .startsWith("input> \"help\"")
        .endsWith("approve " + id + "\n");

    runCommand("tool-calls", "reject", id, "--reason", "Too late").assertExitCode(0);

    assertThat(submitRun("rejected").assertExitCode(0).out).containsPattern("refund +REJECTED");
    assertThat(model.awaitRequest(1).getText()).contains("Too late");
  }

  @Test
  void resolvesUnknownCallAndEscapesError() {
    model.respondWith(createToolCallResponse("cancel"), createOutputResponse("done"));
    tool.respondWith(StubResponse.ofText(502, CONTROL_SEQUENCES));
    String id = findCallId(submitRun("unknown").assertExitCode(7).out);
    assertThat(runCommand("tool-calls", "show", id).out)
        .contains("resolve " + id)
        .containsPattern("ATTEMPT AT +OUTCOME")
        .matches(NO_CONTROL_CHARACTERS);
    assertThat(runCommand("dead-letters").out).contains("tool_call");

    runCommand("tool-calls", "resolve", id).assertExitCode(2);
    CommandResult resolved =
        runWithInput(
            "{\"receipt\": 1.50}",
            "tool-calls",
            "resolve",
            id,
            "--status",
            "succeeded",
            "--result",
            "-",
            "--json");

    assertThat(resolved.assertExitCode(0).out).contains("\"result\":{\"receipt\":1.50}");
    submitRun("unknown").assertExitCode(0);
  }

  @Test
  void printsCallsOfTurnInRequestOrder() {
    model.respondWith(
        createToolCallResponse("missing"),
        createToolCallResponse("refund"),
        createOutputResponse("pending"));

    assertThat(runWithInput("hi", "chat").assertExitCode(0).out)
        .hasLineCount(3)
        .containsSubsequence("FAILED: missing", "AWAITING_APPROVAL: refund", "bot> pending");
  }

  @Test
  void escapesToolNameInventedByModel() {
    model.respondWith(createToolCallResponse(CONTROL_SEQUENCES), createOutputResponse("sorry"));

    assertThat(runWithInput("hi", "chat").assertExitCode(0).out)
        .startsWith("(tool call FAILED: ")
        .matches(NO_CONTROL_CHARACTERS);
    assertThat(runCommand("tool-calls").assertExitCode(0).out)
        .contains("FAILED")
        .matches(NO_CONTROL_CHARACTERS);
  }

  private static CommandResult submitRun(String subject) {
    return runCommand("runs", "submit", "acting", subject, "\"help\"");
  }

  private static StubResponse createToolCallResponse(String name) {
    ObjectNode body = Json.object();
    body.putArray("tool_calls")
        .addObject()
        .put("name", name)
        .putObject("arguments")
        .put("note", CONTROL_SEQUENCES);
    return StubResponse.ofBytes(200, "application/json", JsonCodec.toBytes(body));
  }

  private static String findCallId(String output) {
    return CALL_ID.matcher(output).results().findFirst().orElseThrow().group();
  }

  /** Returns the arguments of the command that {@code show} prints on its last line. */
  private static String[] findApproveArguments(String output) {
    return output.substring(output.lastIndexOf("tool-calls approve")).strip().split(" ");
  }
}
