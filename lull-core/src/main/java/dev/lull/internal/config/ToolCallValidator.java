package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.schema.JsonSchema;
import dev.lull.internal.schema.SchemaCache;
import dev.lull.internal.schema.ValidationContext;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Validates one answer's {@code tool_calls} against a chat request's {@code tools}. */
public final class ToolCallValidator {
  private static final SchemaCache SCHEMA_CACHE =
      new SchemaCache(8 << 20, ToolCallValidator::compileParameters);
  private static final JsonSchema ANY_VALUE = JsonSchema.compile(Json.object());

  private final Map<String, JsonNode> toolsByName = new HashMap<>();
  private final Map<String, JsonSchema> schemasByName = new HashMap<>();

  /** All calls share one step limit. */
  private final ValidationContext validation = new ValidationContext();

  private ToolCallValidator(JsonNode tools) {
    tools.forEach(tool -> toolsByName.putIfAbsent(getToolName(tool), tool));
  }

  /**
   * Returns a copy of {@code toolCalls} in which empty {@code arguments} are {@code "{}"}.
   *
   * @throws LullException describing the first call whose name or arguments are invalid
   */
  public static JsonNode validateCalls(JsonNode toolCalls, JsonNode tools) {
    Preconditions.checkArgument(toolCalls.isArray(), "tool_calls must be an array");
    ToolCallValidator validator = new ToolCallValidator(tools);
    JsonNode validCalls = toolCalls.deepCopy();
    for (int i = 0; i < validCalls.size(); i++) {
      validator.validateCall(validCalls.get(i), "tool_calls[" + i + "]");
    }
    return validCalls;
  }

  private void validateCall(JsonNode call, String path) {
    Preconditions.checkArgument(call.isObject(), path + " must be an object");
    String name = getToolName(call);
    JsonNode tool = toolsByName.get(name);
    if (tool == null) {
      throw LullException.invalid(
          path
              + " calls "
              + ErrorMessages.quote(name)
              + ", which is not in the request's tools"
              + ErrorMessages.formatSuggestion(name, toolsByName.keySet()));
    }
    // Custom tools take free text, and a provider's built-in tools declare no parameters.
    if (!tool.path("type").asText("function").equals("function")) {
      return;
    }
    Preconditions.checkArgument(
        call.path("function").isObject(), path + ".function must be an object");
    String description = path + " calls " + ErrorMessages.quote(name) + " with arguments that";
    JsonNode arguments = parseArguments((ObjectNode) call.get("function"), description);
    Preconditions.checkArgument(arguments.isObject(), description + " are not a JSON object");
    JsonSchema schema =
        schemasByName.computeIfAbsent(
            name, unused -> SCHEMA_CACHE.getOrCompile(tool.at("/function/parameters")));
    List<String> errors = schema.validate(arguments, validation);
    if (!errors.isEmpty()) {
      String message = description + " violate its schema: " + String.join("; ", errors);
      throw new LullException(LullException.Kind.INVALID, message, errors);
    }
  }

  /** The name in a tool or a call. A provider's built-in tool may have only a type. */
  private static String getToolName(JsonNode toolOrCall) {
    String type = toolOrCall.path("type").asText("function");
    JsonNode details = toolOrCall.path(toolOrCall.has(type) ? type : "function");
    return details.path("name").asText(type);
  }

  private static JsonNode parseArguments(ObjectNode function, String description) {
    JsonNode arguments = function.path("arguments");
    if (arguments.isContainerNode()) {
      return arguments;
    }
    if (arguments.asText("").isBlank()) {
      // Some servers send this for a tool without parameters, and clients cannot parse it.
      function.put("arguments", "{}");
      return Json.object();
    }
    try {
      return Json.parse(arguments.asText());
    } catch (LullException e) {
      throw LullException.invalid(description + " are " + e.getMessage());
    }
  }

  /** The model's provider accepted the tool, so a schema that Lull cannot enforce is no error. */
  static JsonSchema compileParameters(JsonNode parameters) {
    try {
      return JsonSchema.compileIgnoringUnknownNames(parameters);
    } catch (LullException unenforceable) {
      return ANY_VALUE;
    }
  }
}
