package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.util.JsonNodes;

/** The size limits of a schema that is sent with {@code strict: true}. */
enum StrictLimits {
  OPENAI(5000, 10),
  AZURE(100, 5);

  private static final int MAX_ENUM_VALUES = 1000;

  /** The total length of all property names and enum values. */
  private static final int MAX_CHARS = 120_000;

  private final int maxProperties;
  private final int maxDepth;

  StrictLimits(int maxProperties, int maxDepth) {
    this.maxProperties = maxProperties;
    this.maxDepth = maxDepth;
  }

  boolean allowsSchema(ProviderSchemaConverter converter) {
    int propertyCount = 0;
    int enumValueCount = 0;
    long charCount = 0;
    for (JsonNode node : converter.listNodes()) {
      propertyCount += node.path("properties").size();
      enumValueCount += node.path("enum").size();
      for (String name : JsonNodes.getKeys(node.path("properties"))) {
        charCount += name.length();
      }
      for (JsonNode value : node.path("enum")) {
        charCount += value.asText().length();
      }
    }
    return propertyCount <= maxProperties
        && enumValueCount <= MAX_ENUM_VALUES
        && charCount <= MAX_CHARS
        && measureDepth(converter.getSchema()) <= maxDepth;
  }

  /** Counts nested objects and arrays. */
  private static int measureDepth(JsonNode schema) {
    int childDepth =
        SchemaNormalizer.listSubschemas(schema).stream()
            .mapToInt(StrictLimits::measureDepth)
            .max()
            .orElse(0);
    return childDepth + (schema.has("properties") || schema.has("items") ? 1 : 0);
  }
}
