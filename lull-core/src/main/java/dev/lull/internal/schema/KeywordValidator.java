package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;

/** The compiled constraint of one keyword. */
@FunctionalInterface
interface KeywordValidator {
  /** For annotations, and for keywords that a sibling enforces. */
  KeywordValidator NONE = (value, validation) -> List.of();

  /** Returns the validation errors of {@code value}, or an empty list if it is valid. */
  List<ValidationError> validate(JsonNode value, ValidationContext validation);

  /** Returns a validator that applies {@code schema}. */
  static KeywordValidator of(Subschema schema) {
    return (value, validation) -> validation.validate(schema, value);
  }

  /** Returns a validator that applies all of {@code validators}. */
  static KeywordValidator allOf(List<KeywordValidator> validators) {
    return (value, validation) -> validation.validateAll(validators, value);
  }

  /** Returns a validator that accepts every value for which {@code filter} is false. */
  default KeywordValidator restrictTo(Predicate<JsonNode> filter) {
    return (value, validation) -> filter.test(value) ? validate(value, validation) : List.of();
  }
}
