package dev.lull.internal.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.internal.util.JsonReader;
import dev.lull.internal.util.Preconditions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Extracts the answer from a model's text. It never repairs or completes malformed JSON. */
public final class ModelOutputParser {
  /** The closing tag of a reasoning block, by opening tag. */
  private static final Map<String, String> CLOSING_TAGS =
      Map.of(
          "<think>", "</think>",
          "<thinking>", "</thinking>",
          "<thought>", "</thought>",
          "<reasoning>", "</reasoning>",
          "<seed:think>", "</seed:think>",
          "[think]", "[/think]",
          "◁think▷", "◁/think▷",
          "<|begin_of_thought|>", "<|end_of_thought|>");

  static final Pattern OPENING_TAG =
      Pattern.compile(
          CLOSING_TAGS.keySet().stream()
              .map(Pattern::quote)
              .collect(Collectors.joining("|", "\\s*+(", ")")),
          Pattern.CASE_INSENSITIVE);

  private ModelOutputParser() {}

  /** Returns the text after any leading reasoning, or "" if the reasoning is unclosed. */
  public static String stripReasoning(String text) {
    Matcher opening = OPENING_TAG.matcher(text);
    int answerStart = 0;
    while (opening.region(answerStart, text.length()).lookingAt()) {
      String closingTag = getClosingTag(opening);
      Matcher closing =
          Pattern.compile(closingTag, Pattern.LITERAL | Pattern.CASE_INSENSITIVE).matcher(text);
      answerStart = closing.find(opening.end()) ? closing.end() : text.length();
    }
    if (answerStart == 0) {
      answerStart = UnmatchedThinkTag.findEnd(text);
    }
    return answerStart == 0 ? text : text.substring(answerStart).stripLeading();
  }

  /** Returns the closing tag for a match of {@link #OPENING_TAG}. */
  static String getClosingTag(Matcher opening) {
    return requireNonNull(CLOSING_TAGS.get(opening.group(1).toLowerCase(Locale.ROOT)));
  }

  /**
   * Parses the answer as JSON, or else the content of its only JSON code fence.
   *
   * @throws LullException if there is not exactly one JSON value
   */
  public static JsonNode extractJson(String text) {
    String answer = stripReasoning(text);
    Preconditions.checkArgument(
        !answer.isBlank() || text.isBlank(), "not JSON: there is only reasoning");
    try {
      return JsonReader.MODEL_ANSWER.parseValue(answer);
    } catch (LullException parseError) {
      return extractFencedJson(answer, parseError);
    }
  }

  private static JsonNode extractFencedJson(String answer, LullException parseError) {
    List<CodeFence> fences = CodeFence.findAll(answer);
    if (fences.size() > 1) {
      fences.removeIf(fence -> !fence.looksLikeJson());
    }
    if (fences.isEmpty()) {
      throw parseError;
    }
    Preconditions.checkArgument(
        fences.size() == 1, "ambiguous: " + fences.size() + " code fences contain JSON");
    return fences.get(0).parseJson();
  }
}
