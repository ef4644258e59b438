package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.util.List;
import java.util.function.IntPredicate;

/** The keywords that limit the size of a string, array or object. */
enum SizeKeywords {
  CHARACTERS(JsonNodeType.STRING, "character", "characters"),
  ITEMS(JsonNodeType.ARRAY, "item", "items"),
  PROPERTIES(JsonNodeType.OBJECT, "property", "properties");

  private final JsonNodeType type;
  private final String singular;
  private final String plural;

  SizeKeywords(JsonNodeType type, String singular, String plural) {
    this.type = type;
    this.singular = singular;
    this.plural = plural;
  }

  KeywordValidator compileMin(KeywordContext keyword) {
    int min = keyword.readCount();
    return createValidator(size -> size >= min, "at least " + formatCount(min));
  }

  KeywordValidator compileMax(KeywordContext keyword) {
    int max = keyword.readCount();
    return createValidator(size -> size <= max, "at most " + formatCount(max));
  }

  String formatCount(int count) {
    return count + " " + (count == 1 ? singular : plural);
  }

  private KeywordValidator createValidator(IntPredicate predicate, String bound) {
    KeywordValidator validator =
        (value, validation) -> {
          int size =
              value.isTextual() ? countCodePoints(value.textValue(), validation) : value.size();
          return predicate.test(size)
              ? List.of()
              : ValidationError.of("must have " + bound + ", not " + size);
        };
    return validator.restrictTo(value -> value.getNodeType() == type);
  }

  private static int countCodePoints(String text, ValidationContext validation) {
    validation.consumeSteps(text.length());
    return text.codePointCount(0, text.length());
  }
}
