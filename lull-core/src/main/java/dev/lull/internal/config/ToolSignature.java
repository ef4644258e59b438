package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.schema.JsonSchema;
import dev.lull.spi.ToolDefinition;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** A tool's definition as it is offered to models, and the validator of their arguments. */
public final class ToolSignature {
  private final ToolDefinition definition;
  private final JsonSchema schema;
  private final Set<String> boundNames;

  /** Removes {@code boundNames} from {@code parameters}, so that a model does not see them. */
  public ToolSignature(
      String name, String description, JsonNode parameters, Set<String> boundNames) {
    ObjectNode offered = Json.object().put("type", "object");
    offered.putObject("properties");
    parameters
        .fields()
        .forEachRemaining(field -> offered.set(field.getKey(), field.getValue().deepCopy()));
    if (offered.get("properties").isObject()) {
      ((ObjectNode) offered.get("properties")).remove(boundNames);
    }
    for (Iterator<JsonNode> required = offered.path("required").elements(); required.hasNext(); ) {
      if (boundNames.contains(required.next().asText())) {
        required.remove();
      }
    }
    this.definition = ToolDefinition.of(name, description, offered);
    this.schema = ToolCallValidator.compileParameters(offered);
    this.boundNames = boundNames;
  }

  public ToolDefinition getDefinition() {
    return definition;
  }

  /** Removes any bound argument that a model supplied, and returns the validation errors. */
  public List<String> validate(ObjectNode arguments) {
    return schema.validate(arguments.remove(boundNames));
  }
}
