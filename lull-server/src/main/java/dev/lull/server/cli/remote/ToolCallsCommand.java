package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import dev.lull.view.ToolCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lull tool-calls}, with a method for each subcommand. */
@Command(
    name = "tool-calls",
    description = "Lists, shows, approves, rejects and resolves a server's tool calls.",
    footer = {
      "  lull tool-calls list --status awaiting_approval",
      "  lull tool-calls show CALL_ID",
      "  lull tool-calls approve CALL_ID --version 3"
    })
public final class ToolCallsCommand extends RemoteCommand {
  /** The statuses to which a person can resolve an unknown call. */
  enum Resolution {
    SUCCEEDED,
    FAILED
  }

  private static final String ITEM_PATH = "/v1/tool-calls/%s";
  private static final String CALL_ID_DESCRIPTION = "The tool call's id.";

  @Override
  public Integer call() {
    listToolCalls(null, new ListFilter(), new PageOptions());
    return ExitCode.OK;
  }

  @Command(
      name = "list",
      description = "Lists tool calls, newest first.",
      footer = "  lull tool-calls list --bot support --status unknown")
  void listToolCalls(
      @Option(names = "--status", paramLabel = "STATUS", description = "${COMPLETION-CANDIDATES}")
          @Nullable
          ToolCall.Status status,
      @Mixin ListFilter filter,
      @Mixin PageOptions page) {
    ApiPath path = filter.applyTo(ApiPath.of("/v1/tool-calls")).withParameter("status", status);
    printPage(createClient().get(page.applyTo(path)), ToolCallFormatter::formatCalls);
  }

  @Command(
      name = "show",
      description =
          "Shows a call with its arguments, result and attempts. One that awaits approval comes with its conversation or run.",
      footer = "  lull tool-calls show CALL_ID --json | jq .arguments")
  void showToolCall(@Parameters(paramLabel = "ID", description = CALL_ID_DESCRIPTION) String id) {
    ApiClient client = createClient();
    // The call is read first, so that its version is never newer than the printed messages.
    printResult(client.get(ApiPath.of(ITEM_PATH, id)), call -> formatForReview(client, call));
  }

  private static List<String> formatForReview(ApiClient client, JsonNode call) {
    List<String> lines = new ArrayList<>();
    if (call.path("status").asText().equals(ToolCall.Status.AWAITING_APPROVAL.name())) {
      lines.addAll(fetchContextLines(client, call));
      lines.add("");
    }
    lines.addAll(ToolCallFormatter.formatCall(call));
    return lines;
  }

  private static List<String> fetchContextLines(ApiClient client, JsonNode call) {
    if (call.hasNonNull("run")) {
      JsonNode run = client.get(ApiPath.of("/v1/runs/%s", call.path("run").asText()));
      return List.of("input> " + run.path("input"));
    }
    ApiPath path =
        ApiPath.of(
            ChatSession.CONVERSATION_PATH,
            call.path("bot").asText(),
            call.path("conversation").asText());
    return ConversationFormatter.formatTranscript(client.get(path));
  }

  @Command(
      name = "approve",
      description = "Lets a write run, with exactly the arguments that `show` prints.",
      footer = "  lull tool-calls approve CALL_ID --version 3")
  void approveToolCall(
      @Parameters(paramLabel = "ID", description = CALL_ID_DESCRIPTION) String id,
      @Option(
              names = "--version",
              paramLabel = "N",
              description =
                  "The conversation's version that `show` printed. Required for a bot's call.")
          @Nullable
          Long version,
      @Mixin HelpOption help) {
    // Using the current version here would approve the call without the newest messages being read.
    if (version == null && createClient().get(ApiPath.of(ITEM_PATH, id)).hasNonNull("bot")) {
      throw newUsageError(
          "approve",
          "A bot's call needs --version. `lull tool-calls show` prints it with the conversation.");
    }
    postDecision(id, "approve", Json.object().put("version", version));
  }

  @Command(
      name = "reject",
      description = "Ends a call that awaits approval, without sending it.",
      footer = "  lull tool-calls reject CALL_ID --reason 'The return period has ended'")
  void rejectToolCall(
      @Parameters(paramLabel = "ID", description = CALL_ID_DESCRIPTION) String id,
      @Option(
              names = "--reason",
              paramLabel = "TEXT",
              description = "The model receives it, and may tell the user.")
          @Nullable
          String reason) {
    postDecision(id, "reject", Json.object().put("reason", reason));
  }

  @Command(
      name = "resolve",
      description = "Records whether an UNKNOWN write took effect, and closes its dead letter.",
      footer = {
        "  lull tool-calls resolve CALL_ID --status succeeded --result '{\"receipt\": \"R-17\"}'",
        "  lull tool-calls resolve CALL_ID --status failed"
      })
  void resolveToolCall(
      @Parameters(paramLabel = "ID", description = CALL_ID_DESCRIPTION) String id,
      @Option(
              names = "--status",
              paramLabel = "STATUS",
              required = true,
              description = "${COMPLETION-CANDIDATES}")
          Resolution status,
      @Option(
              names = "--result",
              paramLabel = "JSON",
              description = "The result or error that the model receives, or - for standard input.")
          @Nullable
          String result)
      throws IOException {
    ObjectNode body = Json.object().put("status", status.name());
    if (result != null) {
      body.set("result", parseJsonArgument(result));
    }
    postDecision(id, "resolve", body);
  }

  private void postDecision(String id, String action, JsonNode body) {
    printResult(
        createClient().post(ApiPath.of(ITEM_PATH + "/%s", id, action), body),
        ToolCallFormatter::formatCall);
  }
}
