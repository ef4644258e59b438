package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.util.JsonNodes;
import java.math.BigDecimal;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** The keywords for numbers. All arithmetic is exact: 19.99 is a multiple of 0.01. */
final class NumberKeywords {
  private NumberKeywords() {}

  static KeywordValidator compileMinimum(KeywordContext keyword) {
    return compileBound(keyword, comparison -> comparison >= 0, "at least");
  }

  static KeywordValidator compileMaximum(KeywordContext keyword) {
    return compileBound(keyword, comparison -> comparison <= 0, "at most");
  }

  static KeywordValidator compileExclusiveMinimum(KeywordContext keyword) {
    return compileExclusiveBound(keyword, "minimum", comparison -> comparison > 0, "more than");
  }

  static KeywordValidator compileExclusiveMaximum(KeywordContext keyword) {
    return compileExclusiveBound(keyword, "maximum", comparison -> comparison < 0, "less than");
  }

  static KeywordValidator compileMultipleOf(KeywordContext keyword) {
    BigDecimal divisor = keyword.readNumber();
    keyword.checkValue(divisor.signum() > 0, "more than 0");
    return createValidator(
        number -> number.remainder(divisor).signum() == 0, "a multiple of " + divisor);
  }

  /** Draft 4 and OpenAPI 3.0 have a boolean here, and the bound in the inclusive keyword. */
  private static KeywordValidator compileExclusiveBound(
      KeywordContext keyword, String inclusiveName, IntPredicate predicate, String relation) {
    KeywordContext inclusive = keyword.getSibling(inclusiveName);
    if (keyword.getValue().isBoolean() && inclusive.isPresent()) {
      return keyword.readBoolean()
          ? compileBound(inclusive, predicate, relation)
          : KeywordValidator.NONE;
    }
    return compileBound(keyword, predicate, relation);
  }

  private static KeywordValidator compileBound(
      KeywordContext keyword, IntPredicate predicate, String relation) {
    BigDecimal bound = keyword.readNumber();
    return createValidator(
        number -> predicate.test(number.compareTo(bound)), relation + " " + bound);
  }

  private static KeywordValidator createValidator(
      Predicate<BigDecimal> predicate, String constraint) {
    Predicate<JsonNode> isValid =
        value -> JsonNodes.isNumber(value) && predicate.test(JsonNodes.toDecimal(value));
    return ValueKeywords.requireValue(isValid, ValidationError.Kind.OTHER, "must be " + constraint)
        .restrictTo(JsonNode::isNumber);
  }
}
