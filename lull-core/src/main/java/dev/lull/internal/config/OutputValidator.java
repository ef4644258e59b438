package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Limits;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;

/** Validates and normalizes a model's answer. */
@FunctionalInterface
public interface OutputValidator {

  /**
   * Returns {@code answer} in the form that is stored and released.
   *
   * @throws LullException if it is invalid
   * @throws ModelException if its failure has another outcome
   */
  Answer validate(Answer answer);

  /**
   * Removes leading reasoning from a text {@code output}. A blank result is a transient failure.
   */
  static JsonNode stripReasoning(JsonNode output) {
    if (!output.isTextual()) {
      return output;
    }
    Preconditions.checkMaxSize(
        "the answer", output.asText().length(), Limits.RESPONSE_BYTES, "characters");
    String text = ModelOutputParser.stripReasoning(output.asText());
    if (text.isBlank()) {
      throw new ModelException(Outcome.TRANSIENT, "the answer is empty");
    }
    return TextNode.valueOf(text);
  }
}
