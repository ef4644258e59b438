package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Reduces equivalent JSON Schema forms to one. */
final class SchemaNormalizer {
  /** The string formats that both OpenAI and Anthropic accept. */
  static final Set<String> COMMON_FORMATS =
      Set.of("date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid");

  private static final Set<String> ANNOTATIONS =
      Set.of(
          "$schema",
          "$id",
          "$anchor",
          "$dynamicAnchor",
          "$recursiveAnchor",
          "$vocabulary",
          "$comment",
          "$defs",
          "definitions",
          "title",
          "description",
          "default",
          "examples",
          "deprecated",
          "readOnly",
          "writeOnly",
          "discriminator");

  private SchemaNormalizer() {}

  /**
   * Returns the target if {@code schema} is only a reference or one "allOf", else a missing node.
   */
  static JsonNode resolveAlias(JsonNode schema, JsonNode root) {
    if (extractConstraints(schema).size() != 1) {
      return MissingNode.getInstance();
    }
    String reference = schema.path("$ref").asText();
    if (reference.equals("#") || reference.startsWith("#/")) {
      return root.at(reference.substring(1));
    }
    JsonNode allOf = schema.path("allOf");
    return allOf.size() == 1 ? allOf.path(0) : MissingNode.getInstance();
  }

  /** Returns a shallow copy without annotations, with "const" as "enum" and an inferred type. */
  static ObjectNode extractConstraints(JsonNode schema) {
    ObjectNode constraints = Json.object().setAll((ObjectNode) schema);
    constraints.remove(ANNOTATIONS);
    if (constraints.has("const")) {
      constraints.putArray("enum").add(constraints.remove("const"));
    }
    if (constraints.has("type")) {
      return constraints;
    }
    if (constraints.has("properties")) {
      constraints.put("type", "object");
    } else if (isScalarList(constraints.path("enum"))) {
      constraints.set("type", inferType(constraints.path("enum")));
    }
    return constraints;
  }

  /** Returns whether the type of {@code schema} is or includes {@code type}. */
  static boolean allowsType(JsonNode schema, String type) {
    JsonNode types = schema.path("type");
    for (JsonNode element : types) {
      if (element.asText().equals(type)) {
        return true;
      }
    }
    return types.asText().equals(type);
  }

  /** Returns whether {@code values} is non-empty and contains no object or array. */
  static boolean isScalarList(JsonNode values) {
    for (JsonNode value : values) {
      if (value.isContainerNode()) {
        return false;
      }
    }
    return !values.isEmpty();
  }

  /** Returns the direct subschemas of one node of a {@link ProviderSchemaConverter}. */
  static List<JsonNode> listSubschemas(JsonNode schema) {
    List<JsonNode> subschemas =
        new ArrayList<>(List.of(schema.path("items"), schema.path("additionalProperties")));
    schema.path("properties").forEach(subschemas::add);
    schema.path("anyOf").forEach(subschemas::add);
    subschemas.removeIf(subschema -> !subschema.isObject());
    return subschemas;
  }

  /** Returns the JSON Schema type of {@code value}, which is {@code number} for an integer too. */
  static String getTypeName(JsonNode value) {
    return value.getNodeType().name().toLowerCase(Locale.ROOT);
  }

  private static JsonNode inferType(JsonNode scalars) {
    Set<String> names = new TreeSet<>();
    scalars.forEach(value -> names.add(getTypeName(value)));
    ArrayNode types = Json.object().arrayNode();
    names.forEach(types::add);
    return types.size() == 1 ? types.get(0) : types;
  }
}
