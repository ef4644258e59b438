package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** One keyword of a subschema. Each {@code read} method rejects a malformed value. */
final class KeywordContext {
  private final SchemaCompiler compiler;
  private final Subschema owner;
  private final String name;

  KeywordContext(SchemaCompiler compiler, Subschema owner, String name) {
    this.compiler = compiler;
    this.owner = owner;
    this.name = name;
  }

  String getName() {
    return name;
  }

  JsonNode getValue() {
    return owner.source.path(name);
  }

  boolean isPresent() {
    return owner.source.has(name);
  }

  /** Whether an unknown keyword or format is an annotation instead of an error. */
  boolean ignoresUnknownNames() {
    return compiler.ignoresUnknownNames();
  }

  /** Returns another keyword of the same subschema, which may be absent. */
  KeywordContext getSibling(String siblingName) {
    return new KeywordContext(compiler, owner, siblingName);
  }

  LullException newSchemaException(String reason) {
    return owner.newSchemaException(ErrorMessages.quote(name) + " " + reason);
  }

  void checkValue(boolean isValid, String expected) {
    if (!isValid) {
      throw newSchemaException(
          "must be " + expected + ", not " + ErrorMessages.describeValue(getValue()));
    }
  }

  String readString() {
    checkValue(getValue().isTextual(), "a string");
    return getValue().textValue();
  }

  boolean readBoolean() {
    checkValue(getValue().isBoolean(), "true or false");
    return getValue().booleanValue();
  }

  BigDecimal readNumber() {
    checkValue(JsonNodes.isNumber(getValue()), "a number");
    return JsonNodes.toDecimal(getValue());
  }

  int readCount() {
    checkValue(
        JsonNodes.isInteger(getValue()) && readNumber().signum() >= 0, "a non-negative integer");
    return readNumber().min(BigDecimal.valueOf(Integer.MAX_VALUE)).intValue();
  }

  /** Reads {@code array}, which is this keyword's value or a part of it, as strings. */
  List<String> readNames(JsonNode array) {
    checkValue(array.isArray(), "a list of names");
    List<String> names = new ArrayList<>();
    for (JsonNode item : array) {
      if (!item.isTextual()) {
        throw newSchemaException("must list strings, not " + ErrorMessages.describeValue(item));
      }
      names.add(item.textValue());
    }
    return names;
  }

  Iterable<String> readKeys() {
    checkValue(getValue().isObject(), "an object");
    return JsonNodes.getKeys(getValue());
  }

  SchemaPattern compilePattern(String source) {
    try {
      return compiler.compilePattern(source);
    } catch (LullException e) {
      throw newSchemaException("cannot use " + ErrorMessages.quote(source) + ": " + e.getMessage());
    }
  }

  Subschema readSchema() {
    return compiler.getOrAddSubschema(getValue(), owner.jsonPointer + "/" + name, owner.resource);
  }

  Subschema readSchemaAt(String key) {
    return compiler.getOrAddSubschema(
        getValue().path(key), owner.jsonPointer + "/" + name + "/" + key, owner.resource);
  }

  List<Subschema> readSchemas() {
    checkValue(getValue().isArray(), "a list of schemas");
    List<Subschema> schemas = new ArrayList<>();
    for (JsonNode item : getValue()) {
      schemas.add(
          compiler.getOrAddSubschema(
              item, owner.jsonPointer + "/" + name + "/" + schemas.size(), owner.resource));
    }
    return schemas;
  }

  /** Creates a reference that the compiler resolves once all identifiers are registered. */
  SchemaReference createReference() {
    SchemaReference reference = new SchemaReference(this, owner.resource);
    compiler.addReference(reference);
    return reference;
  }

  /** Registers the enclosing subschema under {@code anchorName} in its resource. */
  void registerAnchor(String anchorName) {
    owner.resource.addAnchor(anchorName, owner);
  }

  /** Records that the keyword applies {@code schema} to the value itself, for cycle detection. */
  Subschema registerInPlace(Subschema schema) {
    owner.inPlaceSubschemas.add(schema);
    return schema;
  }
}
