package dev.lull.server.http.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import dev.lull.view.Usage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.annotation.Nullable;

/** What both OpenAI APIs report of a successful run. */
final class RunAnswer {
  private final Run run;
  private final boolean isJson;
  private final Optional<Attempt> acceptedAttempt;

  /** {@code isJson} says whether the output is a JSON value, as opposed to text. */
  RunAnswer(Run run, boolean isJson) {
    this.run = run;
    this.isJson = isJson;
    this.acceptedAttempt =
        findAcceptedAttemptNumber(run).map(number -> run.attempts().get(number - 1));
  }

  AnswerHeader getHeader() {
    String model = acceptedAttempt.map(Attempt::upstreamModel).orElse(run.source());
    return new AnswerHeader(run.id(), run.createdAt(), Objects.requireNonNull(model));
  }

  /** Returns null only if the answer consists of tool calls. */
  @Nullable
  String getText() {
    JsonNode output = run.output();
    if (output == null || output.isNull()) {
      return hasToolCalls() ? null : "null";
    }
    if (output.isTextual() && hasToolCalls()) {
      return output.textValue().isEmpty() ? null : output.textValue();
    }
    boolean isPlainText = output.isTextual() && !isJson;
    return isPlainText ? output.textValue() : new String(JsonCodec.toBytes(output), UTF_8);
  }

  /** Whether the attempt with this number, from 1, produced the output. */
  boolean isFromAttempt(int number) {
    return findAcceptedAttemptNumber(run).equals(Optional.of(number));
  }

  boolean hasToolCalls() {
    return run.toolCalls() != null;
  }

  /** Returns a copy of the calls, in the format of chat completions. */
  JsonNode getToolCalls() {
    JsonNode calls = run.toolCalls();
    return calls == null ? Json.object().arrayNode() : calls.deepCopy();
  }

  /** Returns the reasoning that preceded the tool calls, or null. */
  @Nullable
  String getReasoning() {
    return hasToolCalls() ? run.reasoning() : null;
  }

  /** Excludes failed attempts, because clients use the usage to estimate their context size. */
  Usage getUsage() {
    return acceptedAttempt.map(Attempt::usage).orElse(Usage.of(0, 0));
  }

  /**
   * Finds the attempt that produced the output: the last accepted one, since each tool round has
   * one. Empty if a fallback rule produced it.
   */
  private static Optional<Integer> findAcceptedAttemptNumber(Run run) {
    Set<Integer> lateAttemptNumbers =
        run.events().stream()
            .filter(event -> event.type() == RunEvent.Type.LATE_RESPONSE_USED)
            .map(RunEvent::attempt)
            .collect(Collectors.toSet());
    List<Attempt> attempts = run.attempts();
    for (int number = attempts.size(); number > 0; number--) {
      Attempt attempt = attempts.get(number - 1);
      boolean isAccepted = attempt.outcome() == Outcome.OK || lateAttemptNumbers.contains(number);
      if (isAccepted && Objects.equals(attempt.model(), run.source())) {
        return Optional.of(number);
      }
    }
    return Optional.empty();
  }
}
