package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.schema.ValidationError.Kind;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The keywords that constrain a value by type, enumeration or pattern. */
final class ValueKeywords {
  private static final Map<String, Predicate<JsonNode>> TYPES =
      Map.of(
          "null", JsonNode::isNull,
          "boolean", JsonNode::isBoolean,
          "string", JsonNode::isTextual,
          "number", JsonNodes::isNumber,
          "integer", JsonNodes::isInteger,
          "array", JsonNode::isArray,
          "object", JsonNode::isObject);

  private ValueKeywords() {}

  static KeywordValidator compileType(KeywordContext keyword) {
    JsonNode declared = keyword.getValue();
    keyword.checkValue(
        declared.isTextual() || !declared.isEmpty(), "a type's name or a list of them");
    Set<String> names =
        new LinkedHashSet<>(
            declared.isTextual() ? List.of(keyword.readString()) : keyword.readNames(declared));
    Predicate<JsonNode> predicate = value -> false;
    for (String name : names) {
      Predicate<JsonNode> type = TYPES.get(name);
      if (type == null) {
        throw keyword.newSchemaException(
            "has the unknown type "
                + ErrorMessages.quote(name)
                + ErrorMessages.formatSuggestion(name, TYPES.keySet()));
      }
      predicate = predicate.or(type);
    }
    return requireValue(
        predicate, Kind.WRONG_TYPE, "must be of type " + String.join(" or ", names));
  }

  static KeywordValidator compileConst(KeywordContext keyword) {
    return requireOneOf(List.of(keyword.getValue()));
  }

  static KeywordValidator compileEnum(KeywordContext keyword) {
    keyword.checkValue(keyword.getValue().isArray(), "a list of values");
    if (keyword.getValue().isEmpty()) {
      return (value, validation) -> ValidationError.of("is not allowed, since \"enum\" is empty");
    }
    List<JsonNode> values = new ArrayList<>();
    keyword.getValue().forEach(values::add);
    return requireOneOf(values);
  }

  static KeywordValidator compilePattern(KeywordContext keyword) {
    SchemaPattern pattern = keyword.compilePattern(keyword.readString());
    return requireMatch(
        pattern, "must match the pattern " + ErrorMessages.truncate(keyword.readString(), 200));
  }

  static KeywordValidator requireMatch(SchemaPattern pattern, String constraint) {
    KeywordValidator validator =
        (value, validation) ->
            pattern.isFoundIn(value.textValue(), validation)
                ? List.of()
                : createErrors(Kind.OTHER, constraint, value);
    return validator.restrictTo(JsonNode::isTextual);
  }

  /** Returns a validator whose error states {@code constraint} and the actual value. */
  static KeywordValidator requireValue(
      Predicate<JsonNode> predicate, Kind kind, String constraint) {
    return (value, validation) ->
        predicate.test(value) ? List.of() : createErrors(kind, constraint, value);
  }

  private static KeywordValidator requireOneOf(List<JsonNode> values) {
    Set<String> allowedValues =
        values.stream().map(JsonNodes::toCanonicalString).collect(Collectors.toSet());
    String valueList = values.stream().map(JsonNode::toString).collect(Collectors.joining(", "));
    boolean isConstant = values.size() == 1;
    String constraint =
        (isConstant ? "must be " : "must be one of ") + ErrorMessages.truncate(valueList, 200);
    return (value, validation) ->
        allowedValues.contains(validation.toCanonicalString(value))
            ? List.of()
            : createErrors(isConstant ? Kind.WRONG_CONSTANT : Kind.OTHER, constraint, value);
  }

  private static List<ValidationError> createErrors(Kind kind, String constraint, JsonNode value) {
    return ValidationError.of(kind, constraint + ", not " + ErrorMessages.describeValue(value));
  }
}
