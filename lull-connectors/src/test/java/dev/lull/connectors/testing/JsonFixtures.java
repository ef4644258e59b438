package dev.lull.connectors.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;

/** Parses JSON in which single quotes stand for double quotes. */
public final class JsonFixtures {
  private JsonFixtures() {}

  public static JsonNode parseJson(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  /** Parses {@code fields} as the content of an object. */
  public static ObjectNode parseObject(String fields) {
    return (ObjectNode) parseJson("{" + fields + "}");
  }
}
