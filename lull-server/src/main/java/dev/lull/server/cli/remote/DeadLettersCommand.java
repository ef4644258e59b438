package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiException;
import dev.lull.server.client.ApiPath;
import dev.lull.server.http.v1.DeadLetterRoutes;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lull dead-letters}, with a method for each subcommand. */
@Command(
    name = "dead-letters",
    description = "Lists, shows, redrives and discards a server's dead letters.",
    footer = {
      "  lull dead-letters",
      "  lull dead-letters show LETTER_ID",
      "  lull dead-letters redrive --step triage --since 2h"
    })
public final class DeadLettersCommand extends RemoteCommand {
  @Override
  public Integer call() {
    listDeadLetters(new ListFilter(), new PageOptions());
    return ExitCode.OK;
  }

  @Command(
      name = "list",
      description = "Lists open dead letters, newest first.",
      footer = "  lull dead-letters list --bot support --since 1d")
  void listDeadLetters(@Mixin ListFilter filter, @Mixin PageOptions page) {
    printPage(
        createClient().get(page.applyTo(filter.applyTo(ApiPath.of("/v1/dead-letters")))),
        TextFormatter::formatDeadLetters);
  }

  @Command(
      name = "show",
      description = "Shows a dead letter with its input and attempts.",
      footer = "  lull dead-letters show LETTER_ID --json | jq .input")
  void showDeadLetter(
      @Parameters(paramLabel = "ID", description = "The dead letter's id.") String id) {
    printResult(
        createClient().get(ApiPath.of("/v1/dead-letters/%s", id)), TextFormatter::formatDeadLetter);
  }

  @Command(
      name = "redrive",
      description = "Retries the work with a new budget.",
      footer = {
        "  lull dead-letters redrive LETTER_ID",
        "  lull dead-letters redrive --step triage --since 2h",
        "  lull dead-letters redrive --all"
      })
  int redriveDeadLetters(@Mixin DeadLetterSelection selection) {
    return closeDeadLetters("redrive", "redriven", selection, true);
  }

  @Command(
      name = "discard",
      description = "Abandons the work permanently.",
      footer = {
        "  lull dead-letters discard LETTER_ID",
        "  lull dead-letters discard --bot support --yes"
      })
  int discardDeadLetters(
      @Mixin DeadLetterSelection selection,
      @Option(
              names = "--yes",
              description = "Required in bulk. Without it, only the count is printed.")
          boolean yes) {
    return closeDeadLetters("discard", "discarded", selection, yes || !selection.isBulk());
  }

  private int closeDeadLetters(
      String verb, String participle, DeadLetterSelection selection, boolean confirmed) {
    if (!selection.isValid()) {
      throw newUsageError(verb, "Pass either ids, or --all or a filter.");
    }
    ApiClient client = createClient();
    List<String> ids = selection.findIds(client);
    if (!confirmed && !ids.isEmpty()) {
      throw LullException.invalid(
          "this would "
              + verb
              + " "
              + ids.size()
              + " dead letters permanently, except those of pinned turns and tool calls: add --yes");
    }
    ObjectNode report = Json.object().put("total", ids.size());
    ArrayNode skipped = report.putArray("skipped");
    int attemptedCount = 0;
    try {
      while (attemptedCount < ids.size()) {
        if (selection.isBulk()) {
          printDiagnostic(attemptedCount + " of " + ids.size() + "...");
          int end = Math.min(ids.size(), attemptedCount + DeadLetterRoutes.MAX_IDS);
          closeBatch(client, verb, ids.subList(attemptedCount, end), skipped);
          attemptedCount = end;
        } else {
          closeById(client, verb, ids.get(attemptedCount), skipped);
          attemptedCount++;
        }
      }
    } finally {
      int closedCount = attemptedCount - skipped.size();
      String summary = closedCount + " of " + ids.size() + " " + participle + ".";
      printResult(report.put(participle, closedCount), unused -> List.of(summary));
    }
    // In bulk, a dead letter that was closed concurrently is not a failure.
    return skipped.isEmpty() || selection.isBulk() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void closeBatch(ApiClient client, String verb, List<String> ids, ArrayNode skipped) {
    JsonNode result =
        client.post(ApiPath.of("/v1/dead-letters/%s", verb), Json.object().putPOJO("ids", ids));
    for (JsonNode entry : result.path("skipped")) {
      reportSkipped(entry.path("id").asText(), entry.path("reason").asText(), skipped);
    }
  }

  /** Unlike a bulk request, this also closes a pinned dead letter. */
  private void closeById(ApiClient client, String verb, String id, ArrayNode skipped) {
    try {
      client.post(ApiPath.of("/v1/dead-letters/%s/%s", id, verb), Json.object());
    } catch (ApiException e) {
      if (e.getKind() != ApiException.Kind.NOT_FOUND_OR_CONFLICT) {
        throw e;
      }
      reportSkipped(id, String.valueOf(e.getMessage()), skipped);
    }
  }

  private void reportSkipped(String id, String reason, ArrayNode skipped) {
    skipped.addObject().put("id", id).put("reason", reason);
    printDiagnostic("Skipped " + id + ": " + reason);
  }
}
