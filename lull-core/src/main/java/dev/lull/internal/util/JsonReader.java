package dev.lull.internal.util;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lull.LullException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Parses exactly one JSON value, within the limits of {@link LimitingJsonParser}. */
public enum JsonReader {
  STRICT(ObjectMappers.createRecordBuilder().build()),

  /** Also accepts unescaped line breaks and other control characters, which are unambiguous. */
  MODEL_ANSWER(
      ObjectMappers.createRecordBuilder()
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build());

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  @SuppressWarnings("ImmutableEnumChecker") // Never reconfigured.
  private final ObjectMapper mapper;

  JsonReader(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  /**
   * Parses {@code json}.
   *
   * @throws LullException if it is malformed, repeats a key or is nested too deeply
   */
  public JsonNode parseValue(String json) {
    String text = json.startsWith(BYTE_ORDER_MARK) ? json.substring(1) : json;
    try (JsonParser parser = new LimitingJsonParser(mapper.createParser(text))) {
      JsonNode value = mapper.readTree(parser);
      if (value == null) {
        throw LullException.invalid("not JSON: it is empty");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw LullException.invalid("not JSON: " + JsonParseErrors.describeError(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
