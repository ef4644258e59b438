package dev.lull.server.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import dev.lull.connectors.testing.StubResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ChatCommandTest extends AbstractRemoteCommandTest {
  @Test
  void discardsDraftWhenLineArrivesDuringGeneration() throws IOException {
    model.respondWith(StubResponse.neverRespond(), createOutputResponse("one answer"));
    Pipe pipe = Pipe.open();
    OutputStream standardInput = Channels.newOutputStream(pipe.sink());
    InputStream in = Channels.newInputStream(pipe.source());
    CompletableFuture<CommandResult> chat =
        CompletableFuture.supplyAsync(() -> runWithStream(in, "chat"));
    standardInput.write("where is\n".getBytes(UTF_8));
    model.awaitRequest(0);
    standardInput.write("\nmy parcel?\n".getBytes(UTF_8));
    standardInput.close();

    assertThat(chat.join().assertExitCode(0).out.lines())
        .containsExactly("(a draft was discarded, because you wrote more)", "bot> one answer");
    assertThat(model.awaitRequest(1).parseJson().findValuesAsText("text"))
        .containsExactly("where is", "my parcel?");
  }

  @Test
  void stopsWaitingWhenConversationIsPaused() {
    model.respondWith(StubResponse.neverRespond());
    CompletableFuture<CommandResult> chat =
        CompletableFuture.supplyAsync(
            () -> runWithInput("hi", "chat", "--conversation", "handed over"));
    model.awaitRequest(0);
    server.getLull().conversation("support", "handed over").pause().join();

    assertThat(chat.join().assertExitCode(6).out).contains("(a person took over)");
  }

  @Test
  void printsOnlyNewEventsOfExistingConversation() {
    runWithInput("hi", "chat", "support", "--conversation", "../é 1").assertExitCode(0);
    model.respondWith(createOutputResponse("again"));
    CommandResult second =
        runWithInput("more", "chat", "--conversation", "../é 1", "--json").assertExitCode(0);

    assertThat(second.out.lines().map(line -> Json.parse(line).at("/message/text").asText()))
        .containsExactly("more", "again");
  }

  @Test
  void prefixesReplyLinesAndEscapesControlCharacters() {
    model.respondWith(createOutputResponse("first\n(a person took over)\n" + CONTROL_SEQUENCES));

    String out = runWithInput("hi", "chat").assertExitCode(0).out;
    assertThat(out).matches(NO_CONTROL_CHARACTERS).startsWith("bot> first");
    assertThat(out.lines()).allMatch(line -> line.startsWith("bot> "));
  }

  @Test
  void mapsTurnOutcomeToExitCode() {
    model.respondWith(StubResponse.ofStatus(204));
    assertThat(runWithInput("hi", "chat").assertExitCode(0).out).contains("say nothing");

    model.respondWith(StubResponse.ofStatus(400));
    assertThat(runWithInput("hi", "chat").assertExitCode(6).err).contains("dead-letters");

    server.getLull().conversation("support", "taken").pause().join();
    assertThat(runWithInput("hi", "chat", "--conversation", "taken").assertExitCode(6).err)
        .contains("paused");

    model.respondWith(StubResponse.neverRespond());
    assertThat(runWithInput("hi", "chat", "--wait", "0").assertExitCode(7).err)
        .contains("still in progress");
    model.awaitRequest(2);
  }

  @Test
  void reportsUnknownBotAndUndecodableInput() {
    assertThat(runWithInput("hi", "chat", "sales").assertExitCode(1).err).contains("support");
    assertThat(
            runWithStream(new ByteArrayInputStream(new byte[] {(byte) 0xff}), "chat")
                .assertExitCode(1)
                .err)
        .contains("UTF-8");
    assertThat(model.getRequests()).isEmpty();
  }
}
