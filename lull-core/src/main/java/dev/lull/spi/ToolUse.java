package dev.lull.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;

/** A model's request to call a tool. Immutable, but its JSON tree is not copied. */
@AutoValue
public abstract class ToolUse {
  ToolUse() {}

  /**
   * Creates a request for an {@link Answer}.
   *
   * @param arguments an object, or the model's text, which Lull parses as JSON
   */
  public static ToolUse of(String name, JsonNode arguments) {
    return of("", name, arguments);
  }

  /** Creates a request for a {@link ChatMessage}. */
  public static ToolUse of(String id, String name, JsonNode arguments) {
    return new AutoValue_ToolUse(id, name, arguments);
  }

  /**
   * Returns the id that pairs the request with its result. In a prompt it is unique, and has nine
   * ASCII letters and digits, which every provider accepts. In an answer it is ignored.
   */
  public abstract String id();

  /** Returns the tool's name. In a prompt it is a valid name, but may be that of no tool. */
  public abstract String name();

  /** Returns the arguments. In a prompt they are always an object. */
  public abstract JsonNode arguments();
}
