package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ToolDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Rewrites the forms of a tool's schema that providers reject, and keeps everything else. The
 * result accepts all arguments that the original does, and Lull validates against the original.
 */
final class ToolSchemas {
  private static final List<String> COMBINATORS = List.of("allOf", "anyOf", "oneOf");

  /** OpenAI and Anthropic require a plain object at the root. */
  private static final List<String> REJECTED_ROOT_KEYWORDS =
      List.of("allOf", "anyOf", "oneOf", "not", "enum", "const", "$ref");

  private static final List<String> SUBSCHEMA_KEYWORDS = List.of("items", "additionalProperties");
  private static final List<String> SUBSCHEMA_COLLECTION_KEYWORDS =
      List.of(
          "properties",
          "patternProperties",
          "$defs",
          "definitions",
          "prefixItems",
          "allOf",
          "anyOf",
          "oneOf");

  private ToolSchemas() {}

  /** Returns the tool's {@code name}, any {@code description}, and its schema in that field. */
  static ObjectNode buildDeclaration(ToolDefinition tool, String schemaField) {
    return buildDeclaration(tool, schemaField, anyName -> true);
  }

  /**
   * Also omits the top-level properties that fail {@code acceptsPropertyName}. If anything is
   * omitted, the description quotes the whole schema.
   */
  static ObjectNode buildDeclaration(
      ToolDefinition tool, String schemaField, Predicate<String> acceptsPropertyName) {
    JsonNode original = tool.parameters();
    ObjectNode schema = original.isObject() ? original.deepCopy() : Json.object();
    schema.remove("$schema");
    schema.put("type", "object");
    if (!schema.path("properties").isObject()) {
      schema.putObject("properties");
    }
    boolean isFlattened = flattenRoot(schema, original);
    boolean omitsProperties = removeProperties(schema, acceptsPropertyName.negate());
    normalizeArrays(schema);
    String description = tool.description();
    if (isFlattened || omitsProperties) {
      description =
          (description + "\n\nThe arguments must satisfy this JSON Schema:\n" + original).strip();
    }
    ObjectNode declaration = Json.object().put("name", tool.name());
    if (!description.isBlank()) {
      declaration.put("description", description);
    }
    return declaration.set(schemaField, schema);
  }

  /** Replaces the root's combinators and reference with the names of their properties. */
  private static boolean flattenRoot(ObjectNode schema, JsonNode original) {
    if (REJECTED_ROOT_KEYWORDS.stream().noneMatch(schema::has)) {
      return false;
    }
    ObjectNode properties = schema.with("properties");
    addPropertyNames(original, original, properties);
    for (String combinator : COMBINATORS) {
      original.path(combinator).forEach(branch -> addPropertyNames(branch, original, properties));
    }
    schema.remove(REJECTED_ROOT_KEYWORDS);
    schema.remove("unevaluatedProperties");
    return true;
  }

  /** The properties are unconstrained, because branches may disagree about them. */
  private static void addPropertyNames(JsonNode branch, JsonNode root, ObjectNode properties) {
    String reference = branch.path("$ref").asText();
    JsonNode target = reference.startsWith("#/") ? root.at(reference.substring(1)) : branch;
    for (String name : JsonNodes.getKeys(target.path("properties"))) {
      properties.putIfAbsent(name, Json.object());
    }
  }

  private static boolean removeProperties(ObjectNode schema, Predicate<String> isRejected) {
    List<String> rejectedNames = new ArrayList<>();
    schema.path("properties").fieldNames().forEachRemaining(rejectedNames::add);
    rejectedNames.removeIf(isRejected.negate());
    if (rejectedNames.isEmpty()) {
      return false;
    }
    schema.with("properties").remove(rejectedNames);
    schema.remove(List.of("required", "additionalProperties", "unevaluatedProperties"));
    return true;
  }

  /** OpenAI and Gemini require {@code items}, and only the 2020-12 form of a tuple is accepted. */
  private static void normalizeArrays(JsonNode node) {
    if (!node.isObject()) {
      return;
    }
    ObjectNode schema = (ObjectNode) node;
    if (schema.path("items").isArray()) {
      schema.set("prefixItems", schema.remove("items"));
      schema.remove("additionalItems");
    }
    if (SchemaNormalizer.allowsType(schema, "array") && !schema.path("items").isObject()) {
      schema.putObject("items");
    }
    SUBSCHEMA_KEYWORDS.forEach(keyword -> normalizeArrays(schema.path(keyword)));
    SUBSCHEMA_COLLECTION_KEYWORDS.forEach(
        keyword -> schema.path(keyword).forEach(ToolSchemas::normalizeArrays));
  }
}
