package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Durations;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ToolException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Detects whether a server is stateless, and otherwise performs the handshake. Single use. */
final class Negotiation {
  /** Newest first. */
  private static final List<String> HANDSHAKE_VERSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");

  /** Some servers never respond to a method that they do not know. */
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(1);

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final McpTransport transport;
  private final Redactor redactor;
  private final DelayScheduler scheduler;
  private final CompletableFuture<Void> deadline;

  Negotiation(McpTransport transport, Redactor redactor, DelayScheduler scheduler) {
    this.transport = transport;
    this.redactor = redactor;
    this.scheduler = scheduler;
    this.deadline = scheduler.startDelay(TIMEOUT);
  }

  static ObjectNode buildClientInfo() {
    String version = Negotiation.class.getPackage().getImplementationVersion();
    return Json.object().put("name", "lull").put("version", version == null ? "unknown" : version);
  }

  /** Returns whether the server exited or stopped responding, instead of refusing. */
  boolean isServerUnresponsive() {
    return deadline.isDone() || !transport.isOpen();
  }

  /** Probes for the stateless revision, and falls back to the handshake. */
  CompletionStage<McpSession> detectRevision() {
    CompletableFuture<Boolean> probeTimeout =
        scheduler.startDelay(PROBE_TIMEOUT).thenApply(elapsed -> false);
    CompletableFuture<Boolean> probe = probeStatelessRevision();
    return probe
        .applyToEither(probeTimeout, isStateless -> isStateless)
        .thenCompose(
            isStateless ->
                isStateless
                    ? completedFuture(createSession(/* isStateless= */ true))
                    : Futures.recoverWith(
                        performHandshake(), failure -> awaitLateProbe(probe, failure)));
  }

  /**
   * A stateless server that starts slowly misses the probe's timeout, and refuses the handshake.
   */
  private CompletionStage<McpSession> awaitLateProbe(
      CompletableFuture<Boolean> probe, Throwable handshakeFailure) {
    return probe.thenCompose(
        isStateless ->
            isStateless
                ? completedFuture(createSession(/* isStateless= */ true))
                : failedFuture(handshakeFailure));
  }

  private CompletableFuture<Boolean> probeStatelessRevision() {
    McpRequest request = new McpRequest(McpRequest.DISCOVER, Tool.Effect.READ, deadline);
    return transport
        .sendRequest(StatelessRevision.addMetadata(request))
        .thenApply(Negotiation::listsStatelessRevision)
        .exceptionally(reportedByHandshake -> false);
  }

  private static boolean listsStatelessRevision(JsonNode response) {
    for (JsonNode version : response.at("/result/supportedVersions")) {
      if (version.asText().equals(StatelessRevision.VERSION)) {
        return true;
      }
    }
    return false;
  }

  CompletionStage<McpSession> performHandshake() {
    McpRequest request = new McpRequest(McpRequest.INITIALIZE, Tool.Effect.READ, deadline);
    request.params.put("protocolVersion", HANDSHAKE_VERSIONS.get(0)).putObject("capabilities");
    request.params.set("clientInfo", buildClientInfo());
    return transport
        .sendRequest(request)
        .thenAccept(response -> checkVersion(JsonRpc.readResult(response, redactor)))
        .thenCompose(
            ignored ->
                transport.sendMessage(
                    JsonRpc.buildNotification("notifications/initialized", Json.object())))
        .handle(
            (ignored, failure) -> {
              if (failure == null) {
                return createSession(/* isStateless= */ false);
              }
              throw ToolException.notDelivered(
                  deadline.isDone()
                      ? "initialize timed out after " + Durations.format(TIMEOUT)
                      : String.valueOf(Exceptions.unwrapCause(failure).getMessage()),
                  null);
            });
  }

  private void checkVersion(JsonNode result) {
    String version = result.path("protocolVersion").asText();
    if (!HANDSHAKE_VERSIONS.contains(version)) {
      throw new ToolException(
          redactor.formatReason(
              "protocolVersion must be one of "
                  + HANDSHAKE_VERSIONS
                  + ", not \""
                  + version
                  + "\""));
    }
  }

  private McpSession createSession(boolean isStateless) {
    return new McpSession(transport, isStateless, redactor);
  }
}
