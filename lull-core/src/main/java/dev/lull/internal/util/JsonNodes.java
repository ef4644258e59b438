package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.LullException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import javax.annotation.Nullable;

/** Operations on JSON trees that are independent of key order and number representation. */
public final class JsonNodes {
  private static final int CHARS_PER_VALUE = 20;
  private static final Comparator<JsonNode> SCALAR_COMPARATOR =
      (a, b) -> areScalarsEqual(a, b) ? 0 : 1;

  private JsonNodes() {}

  /** Whether two values are equal, ignoring key order and number representation. */
  public static boolean areEqual(JsonNode a, JsonNode b) {
    return a.equals(SCALAR_COMPARATOR, b);
  }

  /**
   * Copies a tree that passes between the engine and user code. Trees are mutable, and the engine
   * caches its own across commits.
   */
  public static @Nullable JsonNode copyNullable(@Nullable JsonNode value) {
    return value == null ? null : value.deepCopy();
  }

  /** Estimates the heap size of {@code value}, as the length of an equally large string. */
  public static long estimateSizeChars(JsonNode value) {
    long sizeChars = CHARS_PER_VALUE + (value.isTextual() ? value.textValue().length() : 0);
    for (JsonNode child : value) {
      sizeChars += estimateSizeChars(child);
    }
    for (Iterator<String> names = value.fieldNames(); names.hasNext(); ) {
      sizeChars += names.next().length();
    }
    return sizeChars;
  }

  /**
   * Checks the limits on the depth and size of a caller's value, and returns its size in bytes.
   *
   * @throws LullException naming {@code parameter} if it exceeds one
   */
  public static int checkStorable(String parameter, JsonNode value) {
    Preconditions.checkMaxSize(parameter, getDepth(value), Limits.JSON_DEPTH, "levels");
    int sizeBytes = JsonCodec.toBytes(value).length;
    Preconditions.checkMaxSize(parameter, sizeBytes, Limits.BODY_BYTES, "bytes");
    return sizeBytes;
  }

  /** Returns the nesting depth: 0 for a scalar, 1 for {@code []}. Uses no recursion. */
  public static int getDepth(JsonNode value) {
    int depth = 0;
    List<JsonNode> level = value.isContainerNode() ? List.of(value) : List.of();
    while (!level.isEmpty()) {
      depth++;
      List<JsonNode> nextLevel = new ArrayList<>();
      for (JsonNode container : level) {
        for (JsonNode child : container) {
          if (child.isContainerNode()) {
            nextLevel.add(child);
          }
        }
      }
      level = nextLevel;
    }
    return depth;
  }

  /** Returns a string that is equal for two values exactly when they {@link #areEqual}. */
  public static String toCanonicalString(JsonNode value) {
    if (value.isObject()) {
      Set<String> members = new TreeSet<>();
      for (String key : getKeys(value)) {
        members.add(key.length() + ":" + key + toCanonicalString(value.get(key)));
      }
      return "{" + String.join(",", members) + "}";
    }
    if (value.isArray()) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      value.forEach(item -> items.add(toCanonicalString(item)));
      return items.toString();
    }
    if (isSerializedAsString(value)) {
      return "'" + value.asText().length() + ":" + value.asText();
    }
    return "=" + (isNumber(value) ? toDecimal(value).stripTrailingZeros() : value);
  }

  /** Returns an object's keys in order, and none for other values. */
  public static Iterable<String> getKeys(JsonNode value) {
    return value::fieldNames;
  }

  /** Whether {@code value} is a finite number. A tree built in Java can hold NaN or infinity. */
  public static boolean isNumber(JsonNode value) {
    boolean isFloatingPoint = value.isDouble() || value.isFloat();
    return isFloatingPoint ? Double.isFinite(value.doubleValue()) : value.isNumber();
  }

  /** Whether {@code value} is an integer, as 1 and 1.0 both are. */
  public static boolean isInteger(JsonNode value) {
    return value.isIntegralNumber()
        || (isNumber(value) && toDecimal(value).stripTrailingZeros().scale() <= 0);
  }

  /** Returns the value as serialized. Jackson would widen 0.1f to 0.10000000149. */
  public static BigDecimal toDecimal(JsonNode number) {
    return number.isFloat() ? new BigDecimal(number.asText()) : number.decimalValue();
  }

  /** Binary and NaN nodes are read from the database as strings, and must compare equal. */
  private static boolean isSerializedAsString(JsonNode value) {
    return value.isTextual() || value.isBinary() || (value.isNumber() && !isNumber(value));
  }

  private static boolean areScalarsEqual(JsonNode a, JsonNode b) {
    if (isSerializedAsString(a) && isSerializedAsString(b)) {
      return a.asText().equals(b.asText());
    }
    return isNumber(a) && isNumber(b) ? toDecimal(a).compareTo(toDecimal(b)) == 0 : a.equals(b);
  }
}
