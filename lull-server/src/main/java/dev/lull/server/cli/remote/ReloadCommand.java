package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.server.client.ApiException;
import dev.lull.server.client.ApiPath;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** {@code lull reload}: makes one node read its configuration file again. */
@Command(
    name = "reload",
    description = "Applies a running server's changed configuration file, without a restart.",
    footer = {"  lull reload", "  lull reload --url http://10.0.0.2:8080"})
public final class ReloadCommand extends RemoteCommand {
  @Override
  public Integer call() {
    try {
      JsonNode result = createClient().post(ApiPath.of("/v1/config/reload"), Json.object());
      printResult(result, ReloadCommand::formatResult);
      return ExitCode.OK;
    } catch (ApiException e) {
      if (e.getKind() != ApiException.Kind.INVALID) {
        throw e;
      }
      printDiagnostic("lull: " + e.getMessage());
      return ExitCodes.INVALID_CONFIG;
    }
  }

  private static List<String> formatResult(JsonNode result) {
    List<String> keys = new ArrayList<>();
    result.path("changed").forEach(key -> keys.add(key.asText()));
    String changes = keys.isEmpty() ? "Nothing changed." : "Changed: " + String.join(", ", keys);
    return List.of("Reloaded " + result.path("node").asText() + ". " + changes);
  }
}
