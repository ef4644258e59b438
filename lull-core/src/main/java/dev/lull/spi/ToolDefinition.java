package dev.lull.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;

/** A tool as a model sees it. Immutable, but its JSON tree is not copied. */
@AutoValue
public abstract class ToolDefinition {
  ToolDefinition() {}

  /** Creates a definition with these properties. */
  public static ToolDefinition of(String name, String description, JsonNode parameters) {
    return new AutoValue_ToolDefinition(name, description, parameters);
  }

  /** Returns the name by which the model calls the tool. */
  public abstract String name();

  /** Returns what the tool does and when to use it, or an empty string. */
  public abstract String description();

  /** Returns the JSON Schema of the arguments, which are an object. */
  public abstract JsonNode parameters();
}
