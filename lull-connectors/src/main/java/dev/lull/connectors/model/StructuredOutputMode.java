package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.spi.ModelRequest;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** How a schema is sent to a model: in the API's native field, in the prompt, or in both. */
final class StructuredOutputMode {
  private final @Nullable JsonNode schema;
  private final @Nullable ProviderSchemaConverter nativeSchema;
  private final boolean usesPrompt;

  private StructuredOutputMode(
      @Nullable JsonNode schema,
      @Nullable ProviderSchemaConverter nativeSchema,
      boolean usesPrompt) {
    this.schema = schema;
    this.nativeSchema = nativeSchema;
    this.usesPrompt = usesPrompt;
  }

  /**
   * Uses the native field if the API accepts the schema, and the prompt unless the conversion is
   * lossless and closed.
   *
   * @param acceptsConstraint whether the API supports a constraint, given its keyword and value
   * @param acceptsShape whether the native field accepts the converted schema
   */
  static StructuredOutputMode selectMode(
      ModelRequest request,
      ProviderSettings settings,
      BiPredicate<String, JsonNode> acceptsConstraint,
      Predicate<ProviderSchemaConverter> acceptsShape) {
    JsonNode schema = findRequestedSchema(request);
    if (schema == null || !settings.structuredOutput()) {
      return new StructuredOutputMode(schema, null, true);
    }
    ProviderSchemaConverter converter = new ProviderSchemaConverter(schema, acceptsConstraint);
    if (!acceptsShape.test(converter)) {
      return new StructuredOutputMode(schema, null, true);
    }
    return new StructuredOutputMode(
        schema, converter, !converter.isLossless() || !converter.isClosed());
  }

  /**
   * Returns a copy for a server that does not show the field to the model. It also uses the prompt
   * if the schema has descriptions or enum options, which a grammar does not convey.
   */
  StructuredOutputMode withGuidanceInPrompt() {
    boolean hasGuidance =
        nativeSchema != null
            && nativeSchema.listNodes().stream()
                .anyMatch(node -> node.has("description") || node.path("enum").size() > 1);
    return new StructuredOutputMode(schema, nativeSchema, usesPrompt || hasGuidance);
  }

  /** Returns the schema for the API's native field, or null if the field is not used. */
  @Nullable
  ProviderSchemaConverter getNativeSchema() {
    return nativeSchema;
  }

  /** Returns the text to append to the system prompt, or "". */
  String getInstruction(ModelRequest request) {
    if (schema == null || !usesPrompt) {
      return "";
    }
    return (ToolOffer.hasTools(request) ? "Call tools as needed. Then answer" : "Answer")
        + " with one JSON value and nothing else. It must satisfy this JSON Schema:\n"
        + schema;
  }

  private static @Nullable JsonNode findRequestedSchema(ModelRequest request) {
    JsonNode format = OpenAiFieldMapper.getChatRequest(request).path("response_format");
    if (request.schema() != null || !format.path("type").asText().startsWith("json_")) {
      return request.schema();
    }
    JsonNode callerSchema = format.path("json_schema").path("schema");
    return callerSchema.isObject() ? callerSchema : Json.object().put("type", "object");
  }
}
