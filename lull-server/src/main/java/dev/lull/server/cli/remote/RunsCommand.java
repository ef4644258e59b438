package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import dev.lull.view.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lull runs}, with a method for each subcommand. */
@Command(
    name = "runs",
    description =
        "Lists, shows, submits, reviews, cancels and erases the runs of a running server.",
    subcommands = ImportCommand.class,
    footer = {
      "  lull runs",
      "  lull runs list --status awaiting_human_review",
      "  lull runs approve RUN_ID"
    })
public final class RunsCommand extends RemoteCommand {
  private static final String RUN_ID_DESCRIPTION = "The run's id.";
  private static final String REVIEWER_DESCRIPTION = "The reviewer. Default: the token's name.";
  private static final String TASK_DESCRIPTION =
      "A workflow's task, such as draft, or draft[2] for an element.";

  /** The server responds only after it has cancelled every run of a backlog. */
  private static final Duration BULK_CANCEL_TIMEOUT = Duration.ofMinutes(10);

  @Override
  public Integer call() {
    listRuns(null, null, null, null, new PageOptions());
    return ExitCode.OK;
  }

  @Command(
      name = "list",
      description = "Lists runs, the most recently changed first.",
      footer = {
        "  lull runs list --step triage --status dead",
        "  lull runs list --search ticket-84 --json | jq -r '.items[].id'"
      })
  void listRuns(
      @Option(names = "--step", paramLabel = "NAME", description = "Filter by step.") @Nullable
          String step,
      @Option(names = "--workflow", paramLabel = "NAME", description = "Filter by workflow.")
          @Nullable
          String workflow,
      @Option(names = "--status", paramLabel = "STATUS", description = "${COMPLETION-CANDIDATES}")
          @Nullable
          Run.Status status,
      @Option(names = "--search", paramLabel = "TEXT", description = "Filter by subject prefix.")
          @Nullable
          String search,
      @Mixin PageOptions page) {
    ApiPath path =
        ApiPath.of("/v1/runs")
            .withParameter("step", step)
            .withParameter("workflow", workflow)
            .withParameter("status", status)
            .withParameter("search", search);
    printPage(createClient().get(page.applyTo(path)), TextFormatter::formatRuns);
  }

  @Command(
      name = "show",
      description = "Shows a run with its input, output, tasks, attempts and tool calls.",
      footer = {
        "  lull runs show RUN_ID --json | jq .output",
        "  lull runs show RUN_ID --task draft"
      })
  void showRun(
      @Parameters(paramLabel = "ID", description = RUN_ID_DESCRIPTION) String id,
      @Option(names = "--task", paramLabel = "NAME", description = TASK_DESCRIPTION) @Nullable
          String taskName) {
    ApiClient client = createClient();
    JsonNode run = client.get(ApiPath.of("/v1/runs/%s", id));
    if (taskName == null) {
      printRun(client, run);
      return;
    }
    JsonNode task = TaskFormatter.flattenTasks(run).get(taskName);
    if (task == null) {
      throw LullException.notFound("task " + taskName + " in run " + id);
    }
    printResult(task, unused -> appendToolCalls(TaskFormatter.formatTask(task), client, task));
  }

  @Command(
      name = "submit",
      description = "Submits a run, or joins it. Exits with 0 only if there is an output.",
      footer = {
        "  lull runs submit triage ticket-8472 '{\"title\": \"Help\", \"body\": \"It is down\"}'",
        "  lull runs submit ticket ticket-8472 - --version 2 < ticket.json"
      })
  int submitRun(
      @Parameters(paramLabel = "NAME", description = "The step's or workflow's name.") String name,
      @Parameters(paramLabel = "SUBJECT", description = "The run's subject, such as a ticket id.")
          String subject,
      @Parameters(paramLabel = "INPUT", description = "JSON, or - for standard input.")
          String input,
      @Mixin SubmitOptions options,
      @Mixin HelpOption help)
      throws IOException {
    JsonNode inputJson = parseJsonArgument(input);
    ApiClient client = createClient();
    JsonNode run = options.submitRun(client, name, subject, inputJson);
    printRun(client, run);
    Run.Status status = Run.Status.valueOf(run.path("status").asText());
    if (status == Run.Status.SUCCEEDED) {
      return ExitCode.OK;
    }
    return status.isTerminal() ? ExitCodes.NO_OUTPUT : ExitCodes.PENDING;
  }

  @Command(
      name = "approve",
      description = "Releases a draft, or your edit of it.",
      footer = {
        "  lull runs approve RUN_ID",
        "  lull runs approve RUN_ID --output '{\"priority\": \"low\"}' --by ann",
        "  lull runs approve RUN_ID --task draft"
      })
  void approveRun(
      @Parameters(paramLabel = "ID", description = RUN_ID_DESCRIPTION) String id,
      @Option(
              names = "--output",
              paramLabel = "JSON",
              description = "The output that replaces the draft, or - for standard input.")
          @Nullable
          String output,
      @Option(names = "--by", paramLabel = "NAME", description = REVIEWER_DESCRIPTION) @Nullable
          String reviewer,
      @Option(names = "--task", paramLabel = "NAME", description = TASK_DESCRIPTION) @Nullable
          String task)
      throws IOException {
    ObjectNode body = Json.object().put("by", reviewer);
    if (output != null) {
      body.set("output", parseJsonArgument(output));
    }
    postDecision("approve", id, task, body);
  }

  @Command(
      name = "reject",
      description = "Ends a run under review, without output.",
      footer = "  lull runs reject RUN_ID --reason 'Wrong customer'")
  void rejectRun(
      @Parameters(paramLabel = "ID", description = RUN_ID_DESCRIPTION) String id,
      @Option(names = "--reason", paramLabel = "TEXT", description = "Stored with the run.")
          @Nullable
          String reason,
      @Option(names = "--by", paramLabel = "NAME", description = REVIEWER_DESCRIPTION) @Nullable
          String reviewer,
      @Option(names = "--task", paramLabel = "NAME", description = TASK_DESCRIPTION) @Nullable
          String task) {
    postDecision("reject", id, task, Json.object().put("reason", reason).put("by", reviewer));
  }

  @Command(
      name = "event",
      description = "Gives an event to the tasks of a run that wait for it, now or later.",
      footer = "  lull runs event RUN_ID paid '{\"amount\": 40}'")
  void postEvent(
      @Parameters(index = "0", paramLabel = "ID", description = RUN_ID_DESCRIPTION) String id,
      @Parameters(index = "1", paramLabel = "NAME", description = "The event's name.") String name,
      @Parameters(
              index = "2",
              paramLabel = "DATA",
              arity = "0..1",
              description = "JSON, or - for standard input.")
          @Nullable
          String data)
      throws IOException {
    ObjectNode body = Json.object().put("name", name);
    if (data != null) {
      body.set("data", parseJsonArgument(data));
    }
    printResult(
        createClient().post(ApiPath.of("/v1/runs/%s/events", id), body), TextFormatter::formatRun);
  }

  @Command(
      name = "cancel",
      description = "Cancels a run, or every unfinished run of a step or workflow.",
      footer = {"  lull runs cancel RUN_ID", "  lull runs cancel --step triage --priority low"})
  void cancelRuns(
      @Parameters(paramLabel = "ID", arity = "0..1", description = RUN_ID_DESCRIPTION) @Nullable
          String id,
      @Option(names = "--step", paramLabel = "NAME", description = "The runs of this step.")
          @Nullable
          String step,
      @Option(names = "--workflow", paramLabel = "NAME", description = "The runs of this workflow.")
          @Nullable
          String workflow,
      @Option(
              names = "--priority",
              paramLabel = "PRIORITY",
              description = "Only those with this one: ${COMPLETION-CANDIDATES}")
          @Nullable
          Run.Priority priority) {
    if (Stream.of(id, step, workflow).filter(Objects::nonNull).count() != 1
        || (id != null && priority != null)) {
      throw newUsageError(
          "cancel", "Give one of ID, --step and --workflow. --priority does not apply to an ID.");
    }
    if (id != null) {
      printResult(
          createClient().post(ApiPath.of("/v1/runs/%s/cancel", id), Json.object()),
          TextFormatter::formatRun);
      return;
    }
    ObjectNode body =
        Json.object().put("step", step).put("workflow", workflow).putPOJO("priority", priority);
    printResult(
        createClient().post(ApiPath.of("/v1/runs/cancel"), body, BULK_CANCEL_TIMEOUT),
        result -> List.of("Runs cancelled: " + result.path("cancelled").asInt()));
  }

  @Command(
      name = "erase",
      description = "Permanently erases every version of the run's subject.",
      footer = "  lull runs erase RUN_ID")
  void eraseRun(@Parameters(paramLabel = "ID", description = RUN_ID_DESCRIPTION) String id) {
    createClient().delete(ApiPath.of("/v1/runs/%s", id));
    printDiagnostic("Erased every version of the subject of " + id + ".");
  }

  /** A workflow needs {@code task}, or else a repeated command would decide on the next draft. */
  private void postDecision(String subcommand, String id, @Nullable String task, ObjectNode body) {
    ApiClient client = createClient();
    if (task == null) {
      JsonNode run = client.get(ApiPath.of("/v1/runs/%s", id));
      if (run.has("workflow")) {
        String draftName = TaskFormatter.listDraftNames(run).stream().findFirst().orElse("none");
        throw newUsageError(
            subcommand, "The run of a workflow needs --task. First task in review: " + draftName);
      }
    }
    printResult(
        client.post(ApiPath.of("/v1/runs/%s/%s", id, subcommand), body.put("task", task)),
        TextFormatter::formatRun);
  }

  private void printRun(ApiClient client, JsonNode run) {
    printResult(run, unused -> appendToolCalls(TextFormatter.formatRun(run), client, run));
    if (run.path("status").asText().equals(Run.Status.WAITING.name())) {
      printDiagnostic(
          "The run waits for a person to approve or resolve a call: see `lull tool-calls show ID`."
              + (run.has("workflow") ? " Or it waits for an event: see `lull runs event`." : ""));
    }
  }

  private static List<String> appendToolCalls(
      List<String> details, ApiClient client, JsonNode runOrTask) {
    List<String> lines = new ArrayList<>(details);
    JsonNode calls = client.getToolCalls(TaskFormatter.listToolCallIds(runOrTask));
    if (!calls.isEmpty()) {
      lines.add("");
      lines.addAll(ToolCallFormatter.formatCalls(calls));
    }
    return lines;
  }
}
