package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.lull.Json;
import dev.lull.LullException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import javax.annotation.Nullable;

/** The schemas of the types that {@link SchemaGenerator} does not descend into. */
final class ScalarSchemas {
  private static final Map<LogicalType, String> JSON_TYPES =
      Map.of(
          LogicalType.Textual, "string",
          LogicalType.OtherScalar, "string",
          LogicalType.DateTime, "string",
          LogicalType.Binary, "string",
          LogicalType.Integer, "integer",
          LogicalType.Float, "number",
          LogicalType.Boolean, "boolean");

  private static final Map<Class<?>, String> FORMATS =
      Map.of(
          Instant.class, "date-time",
          OffsetDateTime.class, "date-time",
          ZonedDateTime.class, "date-time",
          Date.class, "date-time",
          LocalDate.class, "date",
          OffsetTime.class, "time",
          Duration.class, "duration",
          Period.class, "duration",
          UUID.class, "uuid",
          URI.class, "uri-reference");

  /** Hints for the strings for which JSON Schema has no format. */
  private static final Map<Class<?>, String> DESCRIPTIONS =
      Map.of(
          LocalDateTime.class, "A date and time without an offset, such as 2022-07-31T14:30:00",
          LocalTime.class, "A time without an offset, such as 14:30:00",
          YearMonth.class, "A month, such as 2022-07",
          MonthDay.class, "A month and day, such as --07-31",
          Year.class, "A year, such as 2022",
          ZoneId.class, "A time zone, such as Europe/Berlin",
          byte[].class, "Base64");

  /** The types whose deserializers report a logical type that is not their JSON type. */
  private static final Map<Class<?>, String> JSON_TYPE_OVERRIDES =
      Map.of(char.class, "string", Character.class, "string", Number.class, "number");

  private ScalarSchemas() {}

  /** Returns an empty schema if {@code logicalType} is unknown, as for a custom deserializer. */
  static ObjectNode describeScalar(Class<?> type, @Nullable LogicalType logicalType) {
    if (logicalType == LogicalType.Enum) {
      return describeEnum(type);
    }
    ObjectNode schema = Json.object();
    if (logicalType == null || !JSON_TYPES.containsKey(logicalType)) {
      return schema;
    }
    schema.put("type", JSON_TYPE_OVERRIDES.getOrDefault(type, JSON_TYPES.get(logicalType)));
    if (FORMATS.containsKey(type)) {
      schema.put("format", FORMATS.get(type));
    }
    if (DESCRIPTIONS.containsKey(type)) {
      schema.put("description", DESCRIPTIONS.get(type));
    }
    return schema;
  }

  /** Describes a class that Jackson creates from one scalar, such as an id. */
  static ObjectNode describeScalarCreator(ValueInstantiator instantiator) {
    if (instantiator.canCreateFromString()) {
      return Json.object().put("type", "string");
    }
    if (instantiator.canCreateFromDouble() || instantiator.canCreateFromBigDecimal()) {
      return Json.object().put("type", "number");
    }
    if (instantiator.canCreateFromInt() || instantiator.canCreateFromLong()) {
      return Json.object().put("type", "integer");
    }
    return Json.object();
  }

  /** Lists the serialized constants, unless a custom creator reads other values. */
  private static ObjectNode describeEnum(Class<?> type) {
    ObjectNode schema = Json.object().put("type", "string");
    ArrayNode values = schema.putArray("enum");
    for (Object constant : type.getEnumConstants()) {
      JsonNode value = JsonBinding.toJson(constant);
      if (!isDeserializable(value, type)) {
        return Json.object();
      }
      if (!value.isTextual()) {
        schema.remove("type");
      }
      values.add(value);
    }
    return schema;
  }

  private static boolean isDeserializable(JsonNode value, Class<?> type) {
    try {
      JsonBinding.fromJson(value, type);
      return true;
    } catch (LullException e) {
      return false;
    }
  }
}
