package dev.lull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.util.JsonReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Strict JSON parsing that preserves the digits of numbers. Thread-safe. */
public final class Json {

  private Json() {}

  /**
   * Parses exactly one JSON value from UTF-8.
   *
   * @throws LullException if {@code json} is malformed, repeats a key, or is nested deeper than
   *     {@link Limits#JSON_DEPTH}
   */
  public static JsonNode parse(byte[] json) {
    // Jackson's byte parser would auto-detect UTF-16, and accept some invalid UTF-8 sequences.
    try {
      return parse(StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(json)).toString());
    } catch (CharacterCodingException e) {
      throw LullException.invalid("not JSON: it is not valid UTF-8");
    }
  }

  /** Like {@link #parse(byte[])}, for decoded text. */
  public static JsonNode parse(String json) {
    return JsonReader.STRICT.parseValue(json);
  }

  /** Returns a new, empty object that preserves the scale of decimals. */
  public static ObjectNode object() {
    return JsonNodeFactory.withExactBigDecimals(true).objectNode();
  }
}
