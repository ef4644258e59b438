package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Parsing that the adapters share. Any part of a response may be missing or of another type. */
final class ResponseParsing {
  private static final Set<String> TEXT_PART_TYPES = Set.of("text", "output_text");

  private ResponseParsing() {}

  /** Returns the text of a JSON string, or "" for any other value. */
  static String getText(JsonNode value) {
    return value.isTextual() ? value.textValue() : "";
  }

  /** Returns the elements of {@code items} that match {@code filter}. */
  static List<JsonNode> filterItems(JsonNode items, Predicate<JsonNode> filter) {
    List<JsonNode> matches = new ArrayList<>();
    items.forEach(matches::add);
    matches.removeIf(filter.negate());
    return matches;
  }

  /** Concatenates the "text" fields of the {@code parts} that match {@code filter}. */
  static String joinText(JsonNode parts, Predicate<JsonNode> filter) {
    StringBuilder joined = new StringBuilder();
    for (JsonNode part : parts) {
      if (filter.test(part)) {
        joined.append(getText(part.path("text")));
      }
    }
    return joined.toString();
  }

  /** Returns the text of a string or an array of parts, without reasoning and tool calls. */
  static String joinContent(JsonNode content) {
    return getText(content)
        + joinText(content, part -> TEXT_PART_TYPES.contains(part.path("type").asText()));
  }

  /**
   * Sums the token counts in the given fields. Returns null if {@code counts} is empty.
   *
   * @param cachedPointers JSON pointers to the count of cached input tokens, under each of its
   *     names
   */
  static @Nullable Usage parseUsage(
      JsonNode counts,
      List<String> inputFields,
      List<String> outputFields,
      String... cachedPointers) {
    int cachedTokens =
        Stream.of(cachedPointers).mapToInt(pointer -> counts.at(pointer).asInt()).max().orElse(0);
    return counts.size() == 0
        ? null
        : Usage.of(sumCounts(counts, inputFields), sumCounts(counts, outputFields))
            .withCachedInputTokens(cachedTokens);
  }

  /** Returns an answer with {@code text}, or throws if the text is blank. */
  static Answer createAnswer(String text, JsonNode modelName) {
    if (text.isBlank()) {
      throw new UnusableAnswerException(
          Outcome.TRANSIENT, "empty_answer", "the response contains no answer");
    }
    return Answer.of(text).withUpstreamModel(modelName.textValue());
  }

  /**
   * Reads a call from the {@code name} and {@code argumentsField} of {@code function}. Arguments
   * may be absent, empty, JSON text or an object. Malformed text is returned as a JSON string.
   */
  static ToolUse parseToolUse(JsonNode id, JsonNode function, String argumentsField) {
    JsonNode arguments = function.path(argumentsField);
    boolean isEmpty = !arguments.isContainerNode() && arguments.asText("").isBlank();
    return ToolUse.of(
        getText(id),
        getText(function.path("name")),
        isEmpty ? Json.object() : parseArguments(arguments));
  }

  /**
   * Returns an answer with {@code uses}: for Lull to execute if they are the tools of a bot or
   * step, or else for the caller of a chat request.
   *
   * @param state supplies what the provider requires back, or null
   * @throws UnusableAnswerException if the request offered no tools
   */
  static Answer createToolAnswer(
      ModelRequest request,
      String text,
      List<ToolUse> uses,
      Supplier<JsonNode> state,
      JsonNode modelName) {
    if (!ToolOffer.hasTools(request)) {
      throw createStopError(Outcome.INVALID, "tool_call", "unexpected tool call");
    }
    Answer answer = Answer.of(text).withUpstreamModel(modelName.textValue());
    return request.tools().isEmpty()
        ? answer.withToolCalls(ChatToolMapper.formatCalls(uses))
        : answer.withToolUses(uses).withProviderState(state.get());
  }

  /**
   * Creates the failure of a model that stopped before it had finished.
   *
   * @param explanation the model's own text, or an empty string
   */
  static UnusableAnswerException createStopError(
      Outcome outcome, String stopReason, String explanation) {
    String detail = explanation.isBlank() ? stopReason : explanation;
    return new UnusableAnswerException(outcome, stopReason, describeStop(outcome) + ": " + detail);
  }

  private static JsonNode parseArguments(JsonNode arguments) {
    try {
      JsonNode parsed = arguments.isTextual() ? Json.parse(arguments.textValue()) : arguments;
      return parsed.isObject() ? parsed : arguments;
    } catch (LullException malformed) {
      // The engine reports the syntax error to the model.
      return arguments;
    }
  }

  private static String describeStop(Outcome outcome) {
    switch (outcome) {
      case TRUNCATED:
        return "the answer was truncated";
      case REFUSED:
        return "the model refused the request";
      default:
        return "the model stopped without an answer";
    }
  }

  private static long sumCounts(JsonNode counts, List<String> names) {
    return names.stream().mapToLong(name -> Math.max(0, counts.path(name).asInt())).sum();
  }
}
