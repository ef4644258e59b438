package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A stored or replayed run, with the accessors that an evaluation needs. */
final class RunSample {
  /** The outcomes of a call in which the model itself responded. */
  private static final Set<String> RESPONSE_OUTCOMES =
      Stream.of(Outcome.OK, Outcome.INVALID, Outcome.TRUNCATED, Outcome.REFUSED)
          .map(Outcome::name)
          .collect(toSet());

  private final JsonNode run;

  /** {@code run} is the JSON of a {@link Run}. */
  RunSample(JsonNode run) {
    this.run = run;
  }

  /** Represents an input that was rejected before any call. */
  static RunSample ofRejectedInput(String reason) {
    return new RunSample(Json.object().put("reason", reason));
  }

  String getId() {
    return run.path("id").asText();
  }

  String getSubject() {
    return run.path("subject").asText();
  }

  JsonNode getInput() {
    return run.path("input");
  }

  Instant getUpdateTime() {
    return Instant.parse(run.path("updated_at").asText());
  }

  Iterable<JsonNode> getAttempts() {
    return run.path("attempts");
  }

  Iterable<JsonNode> getToolCallIds() {
    return run.path("tool_call_ids");
  }

  @Nullable
  String getReason() {
    return run.path("reason").textValue();
  }

  boolean isRejected() {
    return hasStatus(Run.Status.REJECTED);
  }

  /** Whether the run failed without a response from any model. */
  boolean isOutage() {
    for (JsonNode attempt : getAttempts()) {
      if (RESPONSE_OUTCOMES.contains(attempt.path("outcome").asText())) {
        return false;
      }
    }
    return hasStatus(Run.Status.DEAD);
  }

  /** Returns a model's answer before any review. The output of a fallback rule is not one. */
  Optional<JsonNode> findModelAnswer() {
    if (!run.hasNonNull("source") || run.get("source").asText().equals(Run.FALLBACK)) {
      return Optional.empty();
    }
    return Optional.of(getValue(run.hasNonNull("draft") ? "draft" : "output"));
  }

  /** Returns the output that a reviewer approved, with or without an edit. */
  Optional<JsonNode> findReviewedOutput() {
    return hasStatus(Run.Status.SUCCEEDED) && run.hasNonNull("draft")
        ? Optional.of(getValue("output"))
        : Optional.empty();
  }

  /** The answer to a chat request can be tool calls, whose ids differ in every response. */
  private JsonNode getValue(String field) {
    if (!run.hasNonNull("tool_calls")) {
      return run.has(field) ? run.get(field) : NullNode.getInstance();
    }
    ObjectNode value = Json.object();
    ArrayNode calls = value.putArray("tool_calls");
    for (JsonNode call : run.get("tool_calls")) {
      calls
          .addObject()
          .put("name", call.at("/function/name").asText())
          .set("arguments", parseArguments(call.at("/function/arguments")));
    }
    return value;
  }

  private static JsonNode parseArguments(JsonNode text) {
    try {
      return Json.parse(text.asText());
    } catch (LullException notJson) {
      return text;
    }
  }

  private boolean hasStatus(Run.Status status) {
    return run.path("status").asText().equals(status.name());
  }
}
