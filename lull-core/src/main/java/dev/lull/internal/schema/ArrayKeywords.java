package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The keywords for array items. Supports the tuple syntax of both draft 7 and 2020-12. */
final class ArrayKeywords {
  private ArrayKeywords() {}

  static KeywordValidator compileItems(KeywordContext keyword) {
    return keyword.getValue().isArray()
        ? compileTuple(keyword)
        : validateItemsFrom(
            keyword.readSchema(), keyword.getSibling("prefixItems").getValue().size());
  }

  /** Has no effect unless {@code items} is a list. */
  static KeywordValidator compileAdditionalItems(KeywordContext keyword) {
    Subschema schema = keyword.readSchema();
    JsonNode tuple = keyword.getSibling("items").getValue();
    return tuple.isArray() ? validateItemsFrom(schema, tuple.size()) : KeywordValidator.NONE;
  }

  static KeywordValidator compileUnevaluatedItems(KeywordContext keyword) {
    Subschema schema = keyword.readSchema();
    return validateItems(schema, (index, validation) -> !validation.isEvaluated(index));
  }

  static KeywordValidator compileTuple(KeywordContext keyword) {
    List<Subschema> schemas = keyword.readSchemas();
    return restrictToArrays(
        (array, validation) -> {
          List<ValidationError> errors = new ArrayList<>();
          for (int i = 0; i < Math.min(array.size(), schemas.size()); i++) {
            validation.markEvaluated(i);
            ValidationError.addAt(i, validation.validate(schemas.get(i), array.get(i)), errors);
          }
          return errors;
        });
  }

  static KeywordValidator compileUniqueItems(KeywordContext keyword) {
    return keyword.readBoolean()
        ? restrictToArrays(ArrayKeywords::findDuplicates)
        : KeywordValidator.NONE;
  }

  static KeywordValidator compileContains(KeywordContext keyword) {
    Subschema schema = keyword.readSchema();
    KeywordContext minContains = keyword.getSibling("minContains");
    KeywordContext maxContains = keyword.getSibling("maxContains");
    int min = minContains.isPresent() ? minContains.readCount() : 1;
    int max = maxContains.isPresent() ? maxContains.readCount() : Integer.MAX_VALUE;
    return restrictToArrays(
        (array, validation) -> {
          int matchCount = 0;
          for (int i = 0; i < array.size(); i++) {
            if (validation.isValid(schema, array.get(i))) {
              validation.markEvaluated(i);
              matchCount++;
            }
          }
          if (matchCount >= min && matchCount <= max) {
            return List.of();
          }
          String bound =
              matchCount < min
                  ? "least " + SizeKeywords.ITEMS.formatCount(min)
                  : "most " + SizeKeywords.ITEMS.formatCount(max);
          return ValidationError.of(
              "must have at " + bound + " matching \"contains\", not " + matchCount);
        });
  }

  private static KeywordValidator validateItemsFrom(Subschema schema, int firstIndex) {
    return validateItems(schema, (index, validation) -> index >= firstIndex);
  }

  /** Applies {@code schema} to each item whose index passes {@code filter}. */
  private static KeywordValidator validateItems(
      Subschema schema, BiPredicate<Integer, ValidationContext> filter) {
    return restrictToArrays(
        (array, validation) -> {
          List<ValidationError> errors = new ArrayList<>();
          for (int i = 0; i < array.size() && errors.size() < ValidationError.MAX_COUNT; i++) {
            validation.consumeSteps(1);
            if (filter.test(i, validation)) {
              validation.markEvaluated(i);
              ValidationError.addAt(i, validation.validate(schema, array.get(i)), errors);
            }
          }
          return errors;
        });
  }

  private static List<ValidationError> findDuplicates(
      JsonNode array, ValidationContext validation) {
    List<ValidationError> errors = new ArrayList<>();
    Map<String, Integer> indexByValue = new HashMap<>();
    for (int i = 0; i < array.size() && errors.size() < ValidationError.MAX_COUNT; i++) {
      Integer firstIndex = indexByValue.putIfAbsent(validation.toCanonicalString(array.get(i)), i);
      if (firstIndex != null) {
        ValidationError.addAt(i, ValidationError.of("must not repeat item " + firstIndex), errors);
      }
    }
    return errors;
  }

  private static KeywordValidator restrictToArrays(KeywordValidator validator) {
    return validator.restrictTo(JsonNode::isArray);
  }
}
