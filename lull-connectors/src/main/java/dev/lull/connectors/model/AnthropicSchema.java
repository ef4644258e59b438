package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The form of JSON Schema that Anthropic's {@code output_config.format} accepts. */
final class AnthropicSchema {
  // Above these limits, the API rejects a schema as too complex to compile.
  private static final int MAX_OPTIONAL_PROPERTIES = 24;
  private static final int MAX_UNIONS = 16;

  private AnthropicSchema() {}

  static boolean acceptsConstraint(String keyword, JsonNode value) {
    return (keyword.equals("enum") && SchemaNormalizer.isScalarList(value))
        || (keyword.equals("format") && SchemaNormalizer.COMMON_FORMATS.contains(value.asText()))
        || (keyword.equals("minItems") && value.asLong() <= 1);
  }

  static boolean acceptsShape(ProviderSchemaConverter converter) {
    return converter.isObject()
        && converter.isClosed()
        && converter.getOptionalPropertyCount() <= MAX_OPTIONAL_PROPERTIES
        && converter.getUnionCount() <= MAX_UNIONS;
  }

  /** Rewrites each enum with a type list, which the API rejects, as one alternative per type. */
  static void splitMixedEnums(ProviderSchemaConverter converter) {
    for (JsonNode node : converter.listNodes()) {
      if (node.has("enum") && node.path("type").isArray()) {
        splitEnum((ObjectNode) node);
      }
    }
  }

  private static void splitEnum(ObjectNode schema) {
    ArrayNode alternatives = schema.arrayNode();
    for (JsonNode type : schema.path("type")) {
      ArrayNode values = schema.arrayNode();
      for (JsonNode value : schema.path("enum")) {
        if (SchemaNormalizer.getTypeName(value)
            .equals(type.asText().replace("integer", "number"))) {
          values.add(value);
        }
      }
      if (!values.isEmpty()) {
        ObjectNode alternative = alternatives.addObject().set("type", type);
        if (!values.get(0).isNull()) {
          alternative.set("enum", values);
        }
      }
    }
    schema.retain("description").set("anyOf", alternatives);
  }
}
