package dev.lull.internal.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.util.ObjectMappers;
import dev.lull.internal.util.Preconditions;

/** Converts between JSON and the application's own classes. */
public final class JsonBinding {
  private static final ObjectMapper MAPPER =
      ObjectMappers.createExactBuilder()
          .findAndAddModules()
          .addModule(IntegralFloatDeserializer.createModule())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  private JsonBinding() {}

  /** Serializes {@code value} to a JSON tree. */
  public static JsonNode toJson(Object value) {
    try {
      // Goes through a string, since valueToTree widens the float 19.99 to 19.989999771118164.
      return value instanceof JsonNode
          ? (JsonNode) value
          : Json.parse(MAPPER.writeValueAsString(value));
    } catch (JsonProcessingException e) {
      throw LullException.invalid("cannot be written as JSON: " + e.getOriginalMessage());
    }
  }

  /** Rejects a {@code type} that Jackson can never deserialize, before any model call is billed. */
  public static void checkDeserializable(Class<?> type) {
    ObjectReader reader = MAPPER.readerFor(requireNonNull(type, "type"));
    try {
      reader.readValue("{}");
    } catch (InvalidDefinitionException e) {
      throw createDefinitionError(type, e);
    } catch (JsonProcessingException | RuntimeException expected) {
      // The type is deserializable, though not from an empty object.
    }
  }

  /**
   * Returns the JSON Schema of the objects that deserialize to {@code type}.
   *
   * @throws LullException if no JSON object does, as for a string or a list
   */
  public static JsonNode deriveSchema(Class<?> type) {
    try {
      ObjectNode schema = SchemaGenerator.generateSchema(MAPPER, type);
      String jsonType = schema.path("type").asText("object");
      Preconditions.checkArgument(
          jsonType.equals("object"),
          "arguments are a JSON object, but "
              + type.getSimpleName()
              + " is a JSON "
              + jsonType
              + "; use a class with one property for each argument");
      schema.put("type", "object").with("properties");
      return schema;
    } catch (JsonMappingException e) {
      throw createDefinitionError(type, e);
    }
  }

  private static LullException createDefinitionError(Class<?> type, JsonMappingException cause) {
    return LullException.invalid(
        "Jackson cannot deserialize " + type.getSimpleName() + ": " + cause.getOriginalMessage());
  }

  /** Deserializes {@code json} to a non-null instance of {@code type}. */
  public static <T> T fromJson(JsonNode json, Class<T> type) {
    try {
      T value = MAPPER.treeToValue(json, type);
      Preconditions.checkArgument(value != null, "null is not a " + type.getSimpleName());
      return value;
    } catch (JsonProcessingException e) {
      throw LullException.invalid("not a " + type.getSimpleName() + ": " + e.getOriginalMessage());
    }
  }
}
