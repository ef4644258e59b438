package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.internal.schema.JsonSchema;

/** Builds JSON values and schemas for tests. */
public final class JsonFixtures {
  private JsonFixtures() {}

  /** Parses JSON that has single quotes, which need no escaping in Java strings. */
  public static JsonNode parseJson(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  public static JsonSchema compileSchema(String text) {
    return JsonSchema.compile(parseJson(text));
  }

  public static JsonNode createNestedObject(int depth) {
    JsonNode value = Json.object();
    for (int i = 1; i < depth; i++) {
      value = Json.object().set("not", value);
    }
    return value;
  }
}
