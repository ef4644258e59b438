package dev.lull.server.http.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.Durations;
import dev.lull.LullException;
import dev.lull.internal.util.JsonNodes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Typed access to a JSON object. Each error names the field, and null is treated as absent. */
public final class JsonFields {
  private final JsonNode object;
  private final String prefix;

  private JsonFields(JsonNode object, String prefix) {
    this.object = object;
    this.prefix = prefix;
  }

  /** Wraps a request body, which must be an object. */
  public static JsonFields of(JsonNode body) {
    return new JsonFields(requireType("the body", body, JsonNode::isObject, "an object"), "");
  }

  /** Rejects any field that is not in {@code names}. */
  public JsonFields rejectUnknownFields(String... names) {
    List<String> knownNames = List.of(names);
    for (String name : JsonNodes.getKeys(object)) {
      if (!knownNames.contains(name)) {
        throw ParameterParsers.newUnknownNameError("field", prefix + name, knownNames);
      }
    }
    return this;
  }

  /** Supplies the error for a missing field, for {@link Optional#orElseThrow(Supplier)}. */
  public Supplier<LullException> missingFieldError(String name) {
    return () -> LullException.invalid(prefix + name + " is required");
  }

  /** Creates the error for a field that violates {@code rule}, such as "must be a URL". */
  public LullException newInvalidFieldError(String name, String rule) {
    return LullException.invalid(prefix + name + " " + rule);
  }

  /** Returns whether the field is present, even if it is null. */
  public boolean hasField(String name) {
    return object.has(name);
  }

  /** Returns a value of any JSON type. */
  public Optional<JsonNode> getJson(String name) {
    return Optional.ofNullable(object.get(name)).filter(value -> !value.isNull());
  }

  public Optional<String> getString(String name) {
    return getTypedValue(name, JsonNode::isTextual, "a string").map(JsonNode::textValue);
  }

  public String getRequiredString(String name) {
    return getString(name).orElseThrow(missingFieldError(name));
  }

  /** Returns the element of {@code choices} whose string form matches, ignoring case. */
  public <T> Optional<T> getChoice(String name, List<T> choices) {
    return getString(name).map(text -> ParameterParsers.parseChoice(prefix + name, text, choices));
  }

  public <T> T getRequiredChoice(String name, List<T> choices) {
    return getChoice(name, choices).orElseThrow(missingFieldError(name));
  }

  /** Returns a string, or a number converted to its decimal digits. */
  public Optional<String> getId(String name) {
    return getTypedValue(name, JsonFields::isTextOrNumber, "a string or a number")
        .map(id -> id.isTextual() ? id.textValue() : formatNumericId(name, id.decimalValue()));
  }

  /** Returns a boolean. Also accepts a string, which workflow tools send for form fields. */
  public Optional<Boolean> getBoolean(String name) {
    return getTypedValue(name, value -> value.asText().matches("true|false"), "true or false")
        .map(JsonNode::asBoolean);
  }

  /** Returns an integer from 1 to {@code max}. Also accepts a string. */
  public Optional<Long> getPositiveLong(String name, long max) {
    return getTypedValue(name, JsonFields::isTextOrNumber, "a number")
        .map(number -> ParameterParsers.parseLong(prefix + name, number.asText(), 1, max));
  }

  public Optional<Duration> getDuration(String name) {
    return getTypedValue(name, JsonFields::isTextOrNumber, "a duration such as \"30s\"")
        .map(
            value ->
                ParameterParsers.parseNamedValue(prefix + name, value.asText(), Durations::parse));
  }

  public Optional<Instant> getTimestamp(String name) {
    return getTypedValue(
            name, JsonFields::isTextOrNumber, "a time such as \"2022-07-01T10:00:00Z\"")
        .map(
            value ->
                ParameterParsers.parseNamedValue(
                    prefix + name, value.asText(), TimestampParser::parse));
  }

  public Optional<JsonFields> getObject(String name) {
    return getJson(name).map(value -> wrapNestedObject(name, value));
  }

  /** Returns the objects in an array, or an empty list if the field is absent. */
  public List<JsonFields> getObjectList(String name) {
    List<JsonFields> items = new ArrayList<>();
    Optional<JsonNode> array = getTypedValue(name, JsonNode::isArray, "an array");
    for (JsonNode item : array.orElse(MissingNode.getInstance())) {
      items.add(wrapNestedObject(name + "[" + items.size() + "]", item));
    }
    return items;
  }

  /** Returns an array of at most {@code maxSize} strings. */
  public Optional<List<String>> getStringList(String name, int maxSize) {
    return getTypedValue(name, JsonNode::isArray, "an array")
        .map(array -> toStringList(name, array, maxSize));
  }

  private List<String> toStringList(String name, JsonNode array, int maxSize) {
    if (array.size() > maxSize) {
      throw newInvalidFieldError(name, "has " + array.size() + " items; the limit is " + maxSize);
    }
    List<String> items = new ArrayList<>();
    for (JsonNode item : array) {
      String path = prefix + name + "[" + items.size() + "]";
      items.add(requireType(path, item, JsonNode::isTextual, "a string").textValue());
    }
    return items;
  }

  private JsonFields wrapNestedObject(String name, JsonNode value) {
    String path = prefix + name;
    return new JsonFields(requireType(path, value, JsonNode::isObject, "an object"), path + ".");
  }

  private Optional<JsonNode> getTypedValue(
      String name, Predicate<JsonNode> typeCheck, String expectedType) {
    return getJson(name).map(value -> requireType(prefix + name, value, typeCheck, expectedType));
  }

  /** Converts 42.0, from a client with only floats, to 42. Rejects 1.2E+18 as imprecise. */
  private String formatNumericId(String name, BigDecimal number) {
    if (number.scale() < 0) {
      throw newInvalidFieldError(name, "is the rounded number " + number + ": send it as a string");
    }
    BigDecimal stripped = number.stripTrailingZeros();
    return (stripped.scale() <= 0 ? stripped : number).toPlainString();
  }

  private static boolean isTextOrNumber(JsonNode value) {
    return value.isTextual() || value.isNumber();
  }

  private static JsonNode requireType(
      String name, JsonNode value, Predicate<JsonNode> typeCheck, String expectedType) {
    if (!typeCheck.test(value)) {
      String actual = value.getNodeType().name().toLowerCase(Locale.ROOT);
      throw LullException.invalid(name + " must be " + expectedType + ", not a JSON " + actual);
    }
    return value;
  }
}
