package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.view.DeadLetter;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadLettersCommandTest extends AbstractRemoteCommandTest {
  @AfterEach
  void discardAll() {
    runCommand("dead-letters", "discard", "--all", "--yes").assertExitCode(0);
    assertThat(runCommand("dead-letters").out).startsWith("No open dead letters.");
  }

  @Test
  void listsShowsAndRedrivesDeadLetter() {
    createDeadLetters("plain", 1);
    DeadLetter deadLetter = listOpenDeadLetters().get(0);
    assertThat(runCommand("dead-letters").assertExitCode(0).out).contains(deadLetter.id(), "plain");
    assertThat(runCommand("dead-letters", "show", deadLetter.id()).out)
        .contains(deadLetter.ref(), "PERMANENT");

    model.respondWith(createOutputResponse("better"));
    assertThat(runCommand("dead-letters", "redrive", deadLetter.id()).assertExitCode(0).out)
        .startsWith("1 of 1 redriven.");
    assertThat(waitForOutput(deadLetter)).isEqualTo("better");
  }

  @Test
  void skipsClosedDeadLetterAndExitsWith1() {
    createDeadLetters("plain", 2);
    List<DeadLetter> deadLetters = listOpenDeadLetters();
    runCommand("dead-letters", "discard", deadLetters.get(0).id()).assertExitCode(0);

    JsonNode report =
        runCommand(
                "dead-letters",
                "discard",
                deadLetters.get(0).id(),
                deadLetters.get(1).id(),
                "--json")
            .assertExitCode(1)
            .parseJson();
    assertThat(report.path("discarded").asInt()).isEqualTo(1);
    assertThat(report.at("/skipped/0/id").asText()).isEqualTo(deadLetters.get(0).id());
    assertThat(listOpenDeadLetters()).isEmpty();
  }

  @Test
  void redrivesOnlyMatchingDeadLettersInBulk() {
    createDeadLetters("plain", 101);
    List<DeadLetter> deadLetters = listOpenDeadLetters();
    createDeadLetters("other", 1);
    model.respondWith(createOutputResponse("better"));

    CommandResult redriven =
        runCommand("dead-letters", "redrive", "--step", "plain", "--since", "1h");
    assertThat(redriven.assertExitCode(0).out).startsWith("101 of 101 redriven.");
    assertThat(redriven.err.lines()).containsExactly("0 of 101...");
    assertThat(deadLetters)
        .extracting(DeadLettersCommandTest::waitForOutput)
        .containsOnly("better");
    assertThat(listOpenDeadLetters()).extracting(DeadLetter::step).containsExactly("other");
  }

  @Test
  void splitsBulkDiscardAtRequestLimit() {
    createDeadLetters("plain", 1001);

    CommandResult discarded = runCommand("dead-letters", "discard", "--all", "--yes");

    assertThat(discarded.assertExitCode(0).out).startsWith("1001 of 1001 discarded.");
    assertThat(discarded.err.lines()).containsExactly("0 of 1001...", "1000 of 1001...");
  }

  @Test
  void requiresValidSelectionAndYesOptionForBulkDiscard() {
    createDeadLetters("plain", 2);

    runCommand("dead-letters", "discard").assertExitCode(2);
    runCommand("dead-letters", "discard", listOpenDeadLetters().get(0).id(), "--all", "--yes")
        .assertExitCode(2);
    runCommand("dead-letters", "--step", "other", "discard", "--all", "--yes").assertExitCode(2);
    assertThat(runCommand("dead-letters", "discard", "--all").assertExitCode(1).err)
        .contains("2", "--yes");
    assertThat(runCommand("dead-letters", "discard", "--step", "", "--yes").assertExitCode(1).err)
        .contains("step is empty");
    assertThat(
            runCommand("dead-letters", "discard", "--since", "soon", "--yes").assertExitCode(1).err)
        .contains("since");
    runCommand("dead-letters", "discard", "--since", "2200-01-01T01:00:00+01:00", "--yes")
        .assertExitCode(0);
    assertThat(listOpenDeadLetters()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"redrive --all", "discard --all --yes"})
  void skipsPinnedDeadLetterInBulkCommand(String arguments) {
    String pinnedId = createPinnedDeadLetter();
    createDeadLetters("plain", 1);
    model.respondWith(createOutputResponse("better"));

    CommandResult bulk = runCommand(("dead-letters " + arguments).split(" ")).assertExitCode(0);

    assertThat(bulk.out).startsWith("1 of 2 ");
    assertThat(bulk.err).contains("Skipped " + pinnedId + ": it is pinned");
    assertThat(listOpenDeadLetters()).extracting(DeadLetter::id).containsExactly(pinnedId);
    assertThat(runCommand("dead-letters").out).containsPattern("turn +yes");

    runCommand("dead-letters", "discard", pinnedId).assertExitCode(0);
    assertThat(runCommand("dead-letters", "show", pinnedId).out)
        .containsPattern("pinned +true")
        .containsPattern("closed_by +\\w+");
  }

  private static String createPinnedDeadLetter() {
    CompletableFuture<Void> pinned = new CompletableFuture<>();
    model.respondWith(StubResponse.ofStatus(400).delayUntil(pinned));
    String conversationId = UUID.randomUUID().toString();
    CompletableFuture<CommandResult> chat =
        CompletableFuture.supplyAsync(
            () -> runWithInput("refund", "chat", "--conversation", conversationId));
    model.awaitRequest(0);
    String turnId =
        server.getLull().conversation("support", conversationId).view(1).join().openTurn().id();
    pinned.complete(server.getLull().pin(turnId, 1).join());
    chat.join().assertExitCode(6);
    return listOpenDeadLetters().get(0).id();
  }

  private static void createDeadLetters(String step, int runCount) {
    model.respondWith(StubResponse.ofStatus(400));
    CompletableFuture<?>[] submissions =
        Stream.generate(() -> RunRequest.of(step, UUID.randomUUID().toString(), Json.object()))
            .limit(runCount)
            .map(request -> server.getLull().runs().submit(request, Duration.ofMinutes(1)))
            .toArray(CompletableFuture[]::new);
    CompletableFuture.allOf(submissions).join();
  }

  private static String waitForOutput(DeadLetter deadLetter) {
    return server
        .getLull()
        .runs()
        .get(deadLetter.ref(), Duration.ofMinutes(1))
        .join()
        .output()
        .asText();
  }

  private static List<DeadLetter> listOpenDeadLetters() {
    return server.getLull().deadLetters().list(Query.all().limit(1000)).join().items();
  }
}
