package dev.lull.server.http.openai;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.RunRequest;
import dev.lull.Step;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.spi.Answer;
import dev.lull.view.Run;
import io.vertx.core.buffer.Buffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Streams in which fragments precede the end. */
class AnswerEncoderTest {
  private static Run run;

  private final RunAnswer answer = new RunAnswer(run, false);
  private final AnswerEncoder chat = new ChatCompletionEncoder(answer.getHeader(), false);
  private final AnswerEncoder responses = new ResponsesEncoder(answer.getHeader(), Json.object());

  @BeforeAll
  static void completeRun(@TempDir Path directory) {
    Model model = Model.async("m", request -> completedFuture(Answer.of("Hello")));
    try (Lull lull =
        Lull.builder()
            .database(directory.resolve("lull.db"))
            .step(Step.named("s").model(model))
            .start()) {
      ObjectNode input = Json.object();
      input.putArray("messages").addObject().put("role", "user").put("content", "Hi");
      run =
          lull.runs()
              .submit(RunRequest.ofChat("s", "t", input), Duration.ofSeconds(30))
              .join()
              .run();
    }
  }

  @Test
  void sendsRoleOnceAndRemainingTextAtEnd() {
    List<JsonNode> chunks =
        parseEvents(chat.encodeFragment("He"), chat.encodeFragment("l"), chat.encodeEnd(answer));

    assertThat(chunks)
        .map(chunk -> chunk.findPath("content").asText())
        .containsExactly("He", "l", "lo", "");
    assertThat(chunks)
        .map(chunk -> chunk.findPath("role").asText())
        .containsExactly("assistant", "", "", "");
  }

  @Test
  void repeatsNoTextWhenFragmentsAreNotPrefixOfAnswer() {
    chat.encodeFragment(" Hello");
    responses.encodeFragment(" Hello");

    assertThat(chat.encodeEnd(answer).toString()).doesNotContain("Hello");
    assertThat(responses.encodeEnd(answer).toString())
        .doesNotContain("delta")
        .contains("\" Hello\"");
  }

  @Test
  void numbersResponseEventsInOrderThatSdksRequire() {
    List<JsonNode> events =
        parseEvents(responses.encodeFragment("Hel"), responses.encodeEnd(answer));

    assertThat(events)
        .map(event -> event.path("sequence_number") + " " + event.path("type").asText())
        .containsExactly(
            "0 response.created",
            "1 response.in_progress",
            "2 response.output_item.added",
            "3 response.content_part.added",
            "4 response.output_text.delta",
            "5 response.output_text.delta",
            "6 response.output_text.done",
            "7 response.content_part.done",
            "8 response.output_item.done",
            "9 response.completed");
    assertThat(events.get(5).path("delta").asText()).isEqualTo("lo");
    assertThat(events.get(9).path("response"))
        .isEqualTo(Json.parse(responses.buildBody(answer).toString()));
  }

  @Test
  void endsWithErrorEventAfterFragment() {
    OpenAiError error = OpenAiError.fromProblem(new HttpProblemException(429, "overloaded"));

    for (AnswerEncoder encoder : List.of(chat, responses)) {
      encoder.encodeFragment("Hel");

      assertThat(parseEvents(encoder.encodeError(error)))
          .map(event -> event.at("/error/code").asText())
          .containsExactly("rate_limit_exceeded");
    }
  }

  private static List<JsonNode> parseEvents(Buffer... writes) {
    return Stream.of(writes)
        .flatMap(events -> events.toString().lines())
        .filter(line -> line.startsWith("data: {"))
        .map(line -> Json.parse(line.substring("data: ".length())))
        .collect(toList());
  }
}
