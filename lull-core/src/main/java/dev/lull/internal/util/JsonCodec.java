package dev.lull.internal.util;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;

/** Converts Lull's own types to JSON, as the HTTP API shows them. */
public final class JsonCodec {
  private static final ObjectMapper MAPPER = ObjectMappers.createRecordBuilder().build();

  private JsonCodec() {}

  /** Writes a JSON tree, or one of Lull's types, as UTF-8. */
  public static byte[] toBytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Converts one of Lull's types to a JSON tree. */
  public static JsonNode toTree(Object value) {
    return MAPPER.valueToTree(value);
  }
}
