package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.ModelRequest;
import java.util.Set;

/** How an output schema is sent to one server of either OpenAI API. */
final class OpenAiOutputFormat {
  private static final Set<String> BOUND_KEYWORDS =
      Set.of(
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf",
          "minItems",
          "maxItems");
  private static final int MAX_STRICT_ENUM_VALUES = 250;

  private final ProviderSettings settings;
  private final OpenAiServer server;

  OpenAiOutputFormat(ProviderSettings settings, OpenAiServer server) {
    this.settings = settings;
    this.server = server;
  }

  StructuredOutputMode selectMode(ModelRequest request, boolean declaresTools) {
    if (!server.mayUseGrammar()) {
      return StructuredOutputMode.selectMode(
          request, settings, this::acceptsConstraint, ProviderSchemaConverter::isObject);
    }
    // Some grammar compilers read a schema without a type as "any object". A grammar also prevents
    // tool calls, and Groq rejects the combination.
    return StructuredOutputMode.selectMode(
            request,
            settings,
            this::acceptsConstraint,
            converter -> !declaresTools && converter.isObject() && converter.isFullyTyped())
        .withGuidanceInPrompt();
  }

  /** Returns a chat request's {@code response_format}, with the name that any caller gave it. */
  ObjectNode buildResponseFormat(ProviderSchemaConverter converter, ModelRequest request) {
    if (!converter.isClosed() && converter.getSchema().path("properties").isEmpty()) {
      return Json.object().put("type", "json_object");
    }
    ObjectNode format = Json.object().put("type", "json_schema");
    ObjectNode spec = format.putObject("json_schema").put("name", "output");
    JsonNode callerFormat =
        OpenAiFieldMapper.getChatRequest(request).at("/response_format/json_schema");
    if (callerFormat.isObject()) {
      spec.setAll((ObjectNode) callerFormat);
    }
    boolean isStrict =
        converter.isClosed()
            && converter.getOptionalPropertyCount() == 0
            && server.getStrictLimits().allowsSchema(converter);
    spec.put("strict", isStrict).set("schema", converter.getSchema());
    return format;
  }

  private boolean acceptsConstraint(String keyword, JsonNode value) {
    switch (keyword) {
      case "enum":
        return SchemaNormalizer.isScalarList(value) && value.size() <= MAX_STRICT_ENUM_VALUES;
      case "pattern":
        return server.acceptsValueConstraints();
      case "format":
        return server.acceptsValueConstraints()
            && SchemaNormalizer.COMMON_FORMATS.contains(value.asText());
      default:
        return server.acceptsValueConstraints()
            && BOUND_KEYWORDS.contains(keyword)
            && value.isNumber();
    }
  }
}
