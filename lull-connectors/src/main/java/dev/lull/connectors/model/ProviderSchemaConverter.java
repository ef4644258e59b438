package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonNodes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Converts a JSON Schema to the subset that one API accepts. References are inlined, {@code oneOf}
 * becomes {@code anyOf}, and {@code const} becomes {@code enum}. Unsupported constraints are
 * omitted. The only added constraint is that an object with declared properties forbids additional
 * ones, as strict modes require.
 */
final class ProviderSchemaConverter {
  /** Inlining references can grow a schema exponentially. */
  private static final int MAX_NODES = 1000;

  /** With one of these keywords, an object may require properties that it does not declare. */
  private static final Set<String> OPEN_OBJECT_KEYWORDS =
      Set.of(
          "$ref",
          "$dynamicRef",
          "allOf",
          "anyOf",
          "oneOf",
          "not",
          "if",
          "patternProperties",
          "minProperties",
          "dependencies",
          "dependentRequired",
          "dependentSchemas",
          "unevaluatedProperties");

  /** The target of "#", or a missing node if an embedded "$id" makes that ambiguous. */
  private final JsonNode referenceRoot;

  private final BiPredicate<String, JsonNode> acceptsConstraint;
  private final Deque<JsonNode> ancestors = new ArrayDeque<>();
  private final ObjectNode schema;
  private boolean isLossless = true;
  private boolean isClosed = true;
  private int nodeCount;
  private int optionalPropertyCount;
  private int unionCount;

  ProviderSchemaConverter(JsonNode root, BiPredicate<String, JsonNode> acceptsConstraint) {
    boolean hasEmbeddedResource =
        root.findParents("$id").stream()
            .anyMatch(parent -> parent != root && parent.path("$id").isTextual());
    this.referenceRoot = hasEmbeddedResource ? MissingNode.getInstance() : root;
    this.acceptsConstraint = acceptsConstraint;
    this.schema = convertSchema(root);
  }

  ObjectNode getSchema() {
    return schema;
  }

  /** Returns whether no constraint or example was omitted. */
  boolean isLossless() {
    return isLossless;
  }

  /** Returns whether every value has a type, and every object forbids additional properties. */
  boolean isClosed() {
    return isClosed;
  }

  boolean isObject() {
    return schema.path("type").asText().equals("object");
  }

  /** Returns whether every value has a {@code type} or an {@code anyOf}. */
  boolean isFullyTyped() {
    return listNodes().stream().allMatch(node -> node.has("type") || node.has("anyOf"));
  }

  /** Returns the root of {@link #getSchema} and all of its subschemas. */
  List<JsonNode> listNodes() {
    List<JsonNode> allNodes = new ArrayList<>(List.of(schema));
    for (int index = 0; index < allNodes.size(); index++) {
      allNodes.addAll(SchemaNormalizer.listSubschemas(allNodes.get(index)));
    }
    return allNodes;
  }

  int getOptionalPropertyCount() {
    return optionalPropertyCount;
  }

  int getUnionCount() {
    return unionCount;
  }

  private ObjectNode convertSchema(JsonNode source) {
    boolean isRecursive = ancestors.stream().anyMatch(ancestor -> ancestor == source);
    if (!source.isObject() || isRecursive || ++nodeCount > MAX_NODES) {
      isLossless = false;
      isClosed = false;
      return Json.object();
    }
    ancestors.push(source);
    JsonNode target = SchemaNormalizer.resolveAlias(source, referenceRoot);
    ObjectNode converted = target.isMissingNode() ? convertKeywords(source) : convertSchema(target);
    if (source.path("description").isTextual()) {
      converted.set("description", source.path("description"));
    }
    isLossless &= !source.has("examples");
    ancestors.pop();
    return converted;
  }

  private ObjectNode convertKeywords(JsonNode source) {
    ObjectNode remaining = SchemaNormalizer.extractConstraints(source);
    ObjectNode converted = Json.object();
    if (remaining.has("type")) {
      converted.set("type", remaining.remove("type"));
    }
    if (SchemaNormalizer.allowsType(converted, "object")) {
      convertObject(remaining, converted);
    }
    if (SchemaNormalizer.allowsType(converted, "array")) {
      // With "prefixItems", "items" applies only to the remaining elements.
      boolean isUniform = remaining.path("items").isObject() && !remaining.has("prefixItems");
      converted.set("items", convertSchema(isUniform ? remaining.remove("items") : Json.object()));
    }
    if (!converted.has("type")) {
      convertAlternatives(remaining, converted);
    }
    unionCount += converted.has("anyOf") || converted.path("type").isArray() ? 1 : 0;
    isClosed &= converted.has("type") || converted.has("anyOf");
    for (String keyword : JsonNodes.getKeys(remaining)) {
      if (acceptsConstraint.test(keyword, remaining.get(keyword))) {
        converted.set(keyword, remaining.get(keyword));
      } else {
        isLossless = false;
      }
    }
    return converted;
  }

  private void convertObject(ObjectNode remaining, ObjectNode converted) {
    ObjectNode properties = converted.putObject("properties");
    remaining
        .path("properties")
        .fields()
        .forEachRemaining(
            property -> properties.set(property.getKey(), convertSchema(property.getValue())));
    ArrayNode required = converted.putArray("required");
    for (JsonNode name : remaining.path("required")) {
      if (properties.has(name.asText())) {
        required.add(name);
      }
    }
    boolean listsRequired = required.size() == remaining.path("required").size();
    optionalPropertyCount += properties.size() - required.size();
    isLossless &= listsRequired;

    JsonNode additional = remaining.path("additionalProperties");
    boolean listsAll =
        listsRequired
            && !properties.isEmpty()
            && OPEN_OBJECT_KEYWORDS.stream().noneMatch(remaining::has);
    boolean forbidsAdditional = additional.isBoolean() && !additional.booleanValue();
    if (additional.isMissingNode()
        ? listsAll
        : forbidsAdditional && !remaining.has("patternProperties")) {
      converted.put("additionalProperties", false);
    } else {
      isClosed = false;
      // Explicit, because llama.cpp defaults to false wherever "properties" is present.
      boolean constrainsAdditional = !additional.isEmpty() && !remaining.has("patternProperties");
      converted.set(
          "additionalProperties",
          constrainsAdditional ? convertSchema(additional) : BooleanNode.TRUE);
      if (properties.isEmpty()) {
        converted.remove(List.of("properties", "required"));
      }
    }
    remaining.remove(List.of("properties", "required", "additionalProperties"));
  }

  private void convertAlternatives(ObjectNode remaining, ObjectNode converted) {
    String keyword = remaining.has("anyOf") ? "anyOf" : "oneOf";
    if (remaining.has(keyword) && !remaining.has("required")) {
      ArrayNode alternatives = converted.putArray("anyOf");
      remaining
          .remove(keyword)
          .forEach(alternative -> alternatives.add(convertSchema(alternative)));
      isLossless &= keyword.equals("anyOf");
    }
  }
}
