package dev.lull.server.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Durations;
import dev.lull.LullException;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import java.io.BufferedReader;
import java.io.Console;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lull chat}: sends each input line as a message and prints replies as they arrive. */
@Command(
    name = "chat",
    description = "Talks to a bot of a running server. Each line is one message.",
    footer = {
      "  lull chat support",
      "  printf 'hi\\nwhere is\\nmy parcel?\\n' | lull chat support --conversation test-1"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ChatCommand extends RemoteCommand {
  @Parameters(paramLabel = "BOT", arity = "0..1", description = "Default: the only bot.")
  private @Nullable String bot;

  @Option(
      names = "--conversation",
      paramLabel = "ID",
      description = "The conversation's id. Default: a new one.")
  private String conversation = "cli-" + UUID.randomUUID();

  @Option(
      names = "--sender",
      paramLabel = "ID",
      description = "The messages' sender.id, for tools that use it. Default: none")
  private @Nullable String senderId;

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      defaultValue = "2m",
      converter = DurationConverter.class,
      description = "The timeout for the reply after the input ends. Default: 2m")
  private Duration replyTimeout;

  @Override
  public Integer call() throws InterruptedException {
    ApiClient client = createClient();
    String botName = selectBot(client);
    ChatEventFormatter formatter = new ChatEventFormatter(client);
    Console terminal = System.console();
    DraftLine draftLine =
        new DraftLine(terminal == null ? new PrintWriter(Writer.nullWriter()) : terminal.writer());
    try (ChatSession session =
        new ChatSession(
            client,
            botName,
            conversation,
            event -> {
              draftLine.showEvent(event);
              if (!ChatSession.isDraft(event)) {
                printResult(event, formatter::formatEvent);
              }
            })) {
      printDiagnostic(
          "Chatting with " + botName + " in conversation " + conversation + ". Ctrl-D ends.");
      sendInputLines(session);
      return reportStatus(session.waitForReply(replyTimeout));
    }
  }

  private void sendInputLines(ChatSession session) {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(getContext().getInput(), UTF_8.newDecoder()));
    try {
      in.lines()
          .filter(line -> !line.isBlank())
          .forEach(line -> session.sendMessage(line, senderId));
    } catch (UncheckedIOException e) {
      throw LullException.invalid("the input cannot be read as UTF-8 text: " + e.getCause());
    }
  }

  private int reportStatus(ChatSession.Status status) {
    switch (status) {
      case ANSWERED:
        return ExitCode.OK;
      case BUSY:
        printDiagnostic(
            "No reply within "
                + Durations.format(replyTimeout)
                + ". The turn is still in progress.");
        return ExitCodes.PENDING;
      case PAUSED:
        printDiagnostic("No reply: the bot is paused.");
        return ExitCodes.NO_OUTPUT;
      default:
        printDiagnostic("No reply. If a turn or a delivery failed, see `lull dead-letters`.");
        return ExitCodes.NO_OUTPUT;
    }
  }

  private String selectBot(ApiClient client) {
    JsonNode bots = client.get(ApiPath.of("/v1/bots")).path("items");
    List<String> names = bots.findValuesAsText("name");
    if (bot == null && names.size() == 1) {
      return names.get(0);
    }
    if (bot == null || !names.contains(bot)) {
      throw LullException.invalid(
          names.isEmpty()
              ? "the server has no bots"
              : "BOT must be one of the server's bots: " + String.join(", ", names));
    }
    return bot;
  }
}
