package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** The keywords for the properties of an object. */
final class ObjectKeywords {
  /** Selects the subschema that a keyword applies to one property, or null for none. */
  private interface SchemaSelector {
    @Nullable
    Subschema selectSchema(int index, String key, ValidationContext validation);
  }

  private ObjectKeywords() {}

  static KeywordValidator compileRequired(KeywordContext keyword) {
    return requireProperties(keyword.readNames(keyword.getValue()), "is required");
  }

  static KeywordValidator compileProperties(KeywordContext keyword) {
    Map<String, Subschema> schemas = new HashMap<>();
    keyword.readKeys().forEach(key -> schemas.put(key, keyword.readSchemaAt(key)));
    return validateProperties((index, key, validation) -> schemas.get(key));
  }

  static KeywordValidator compilePatternProperties(KeywordContext keyword) {
    List<KeywordValidator> validators = new ArrayList<>();
    for (String source : keyword.readKeys()) {
      SchemaPattern pattern = keyword.compilePattern(source);
      Subschema schema = keyword.readSchemaAt(source);
      validators.add(
          validateProperties(
              (index, key, validation) -> pattern.isFoundIn(key, validation) ? schema : null));
    }
    return KeywordValidator.allOf(validators);
  }

  static KeywordValidator compileAdditionalProperties(KeywordContext keyword) {
    Subschema schema = keyword.readSchema();
    JsonNode declared = keyword.getSibling("properties").getValue();
    KeywordContext patternProperties = keyword.getSibling("patternProperties");
    List<SchemaPattern> patterns = new ArrayList<>();
    JsonNodes.getKeys(patternProperties.getValue())
        .forEach(source -> patterns.add(patternProperties.compilePattern(source)));
    return validateProperties(
        (index, key, validation) -> {
          boolean isDeclared =
              declared.has(key) || patterns.stream().anyMatch(p -> p.isFoundIn(key, validation));
          return isDeclared ? null : schema;
        });
  }

  static KeywordValidator compileUnevaluatedProperties(KeywordContext keyword) {
    Subschema schema = keyword.readSchema();
    return validateProperties(
        (index, key, validation) -> validation.isEvaluated(index) ? null : schema);
  }

  static KeywordValidator compilePropertyNames(KeywordContext keyword) {
    Subschema schema = keyword.readSchema();
    return (value, validation) -> {
      List<ValidationError> errors = new ArrayList<>();
      for (String key : JsonNodes.getKeys(value)) {
        List<ValidationError> nameErrors = validation.validate(schema, TextNode.valueOf(key));
        if (!nameErrors.isEmpty()) {
          ValidationError.addAt(
              key, ValidationError.of("its name " + nameErrors.get(0).toRelativeString()), errors);
        }
      }
      return errors;
    };
  }

  /** The constraint that applies if a property is present: required properties, or a schema. */
  static KeywordValidator compileDependencies(KeywordContext keyword) {
    List<KeywordValidator> validators = new ArrayList<>();
    for (String key : keyword.readKeys()) {
      JsonNode dependency = keyword.getValue().get(key);
      KeywordValidator validator =
          dependency.isArray()
              ? requireProperties(
                  keyword.readNames(dependency),
                  "is required along with " + ErrorMessages.quote(key))
              : KeywordValidator.of(keyword.registerInPlace(keyword.readSchemaAt(key)));
      validators.add(validator.restrictTo(value -> value.has(key)));
    }
    return KeywordValidator.allOf(validators);
  }

  private static KeywordValidator requireProperties(List<String> keys, String reason) {
    List<ValidationError> missing = ValidationError.of(reason);
    KeywordValidator validator =
        (object, validation) -> {
          validation.consumeSteps(keys.size());
          List<ValidationError> errors = new ArrayList<>();
          for (String key : keys) {
            if (!object.has(key)) {
              ValidationError.addAt(key, missing, errors);
            }
          }
          return errors;
        };
    return validator.restrictTo(JsonNode::isObject);
  }

  private static KeywordValidator validateProperties(SchemaSelector selector) {
    return (value, validation) -> {
      validation.consumeSteps(value.size());
      List<ValidationError> errors = new ArrayList<>();
      int index = 0;
      for (String key : JsonNodes.getKeys(value)) {
        Subschema schema = selector.selectSchema(index, key, validation);
        if (schema != null) {
          validation.markEvaluated(index);
          ValidationError.addAt(key, validation.validate(schema, value.get(key)), errors);
        }
        index++;
      }
      return errors;
    };
  }
}
