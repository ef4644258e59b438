package dev.lull.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.schema.JsonSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaGeneratorTest {
  enum Reason {
    DAMAGED,
    @JsonProperty("too_late")
    LATE
  }

  enum Size {
    SMALL;

    @JsonCreator
    static Size parseLetter(String letter) {
      return Map.of("s", SMALL).get(letter);
    }
  }

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  static class Refund {
    @JsonPropertyDescription("In cents")
    public int amountCents;

    @JsonIgnore public String ignored;

    @JsonCreator
    Refund(@JsonProperty(value = "order", required = true) String order) {}

    public void setReason(Reason reason) {}

    public String getComputed() {
      return "";
    }
  }

  static class OrderId {
    @JsonCreator
    OrderId(String value) {}
  }

  static class Tags {
    @JsonCreator
    Tags(List<String> values) {}
  }

  @JsonDeserialize(builder = Address.Builder.class)
  static class Address {
    static class Builder {
      public Builder withCity(String city) {
        return this;
      }

      public Address build() {
        return new Address();
      }
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(Card.class))
  static class Payment {}

  static class Card extends Payment {}

  static class LengthDeserializer extends JsonDeserializer<Integer> {
    @Override
    public Integer deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return parser.getTextLength();
    }
  }

  static class Extensible {
    @JsonAnySetter
    void putExtra(String name, Object value) {}
  }

  static class Line {
    public long count;
  }

  static class Unwrapped {
    @JsonUnwrapped(prefix = "line_")
    public Line line;
  }

  static class Category {
    public List<Category> children;
  }

  static class AllTypes {
    public Boolean flag;
    public Character letter;
    public Double ratio;
    public Number number;
    public BigDecimal amount;
    public UUID uuid;
    public Instant instant;
    public LocalDate date;
    public LocalTime time;
    public Duration duration;
    public byte[] bytes;
    public Optional<Reason> optional;
    public OptionalInt optionalInt;
    public int[] array;
    public Set<Line> lines;
    public Map<String, Long> counts;
    public Map<String, Object> map;
    public ObjectNode objectNode;
    public JsonNode jsonNode;
    public OrderId orderId;
    public Tags tags;
    public Size size;
    public Address address;
    public Payment payment;
    public List<Payment> payments;
    public Extensible extensible;
    public Unwrapped unwrapped;
    public Category category;

    @JsonFormat(pattern = "dd.MM.yyyy")
    @JsonPropertyDescription("Delivery")
    public LocalDate formatted;

    @JsonDeserialize(using = LengthDeserializer.class)
    public Integer custom;
  }

  private static JsonNode parseJson(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  @Test
  void listsCreatorPropertiesFieldsAndSettersInOrder() {
    assertThat(JsonBinding.deriveSchema(Refund.class))
        .hasToString(
            parseJson(
                    "{'type': 'object', 'properties': {'order': {'type': 'string'},"
                        + " 'amount_cents': {'type': 'integer', 'description': 'In cents'},"
                        + " 'reason': {'type': 'string', 'enum': ['DAMAGED', 'too_late']}},"
                        + " 'required': ['order', 'amount_cents'], 'additionalProperties': false}")
                .toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '#',
      value = {
        "flag; {'type': 'boolean'}; true",
        "letter; {'type': 'string'}; 'x'",
        "ratio; {'type': 'number'}; 0.5",
        "number; {'type': 'number'}; 0.5",
        "amount; {'type': 'number'}; 19.90",
        "uuid; {'type': 'string', 'format': 'uuid'}; '123e4567-e89b-12d3-a456-426614174000'",
        "instant; {'type': 'string', 'format': 'date-time'}; '2022-07-31T14:30:00+02:00'",
        "date; {'type': 'string', 'format': 'date'}; '2022-07-31'",
        "time; {'type': 'string', 'description': 'A time without an offset, such as 14:30:00'}; '14:30:00'",
        "duration; {'type': 'string', 'format': 'duration'}; 'PT5M'",
        "bytes; {'type': 'string', 'description': 'Base64'}; 'AA=='",
        "optional; {'type': 'string', 'enum': ['DAMAGED', 'too_late']}; 'too_late'",
        "optionalInt; {'type': 'integer'}; 1",
        "array; {'type': 'array', 'items': {'type': 'integer'}}; [1]",
        "lines/items/properties/count; {'type': 'integer'}; [{'count': 1}]",
        "counts; {'type': 'object', 'additionalProperties': {'type': 'integer'}}; {'x': 1}",
        "map; {'type': 'object'}; {'x': []}",
        "objectNode; {'type': 'object'}; {'x': []}",
        "jsonNode; {}; 1",
        "orderId; {'type': 'string'}; 'A1'",
        "tags; {'type': 'array', 'items': {'type': 'string'}}; ['x']",
        "size; {}; 's'",
        "address/properties; {'city': {'type': 'string'}}; {'city': 'Oslo'}",
        "payment; {}; {'@type': 'SchemaGeneratorTest$Card'}",
        "payments/items; {}; [{'@type': 'SchemaGeneratorTest$Card'}]",
        "extensible; {'type': 'object', 'properties': {}}; {'x': 1}",
        "unwrapped/required; ['line_count']; {'line_count': 1}",
        "category/properties/children/items; {'type': 'object', 'description': 'A nested Category'}; {'children': [{'children': []}]}",
        "formatted; {'type': 'string', 'description': 'Delivery\\nIn the format dd.MM.yyyy'}; '31.07.2022'",
        "custom; {}; 'text'"
      })
  void describesValuesThatDeserialize(String pointer, String expectedSchema, String value) {
    JsonNode schema = JsonBinding.deriveSchema(AllTypes.class);
    JsonNode arguments = Json.object().set(pointer.split("/", 2)[0], parseJson(value));

    assertThat((Object) schema.at("/properties/" + pointer)).isEqualTo(parseJson(expectedSchema));
    assertThat(JsonSchema.compile(schema).validate(arguments)).isEmpty();
    assertThat(JsonBinding.fromJson(arguments, AllTypes.class)).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(classes = {JsonNode.class, ObjectNode.class, Map.class, Object.class, Payment.class})
  void acceptsAnyObjectForUntypedArguments(Class<?> type) {
    assertThat((Object) JsonBinding.deriveSchema(type))
        .isEqualTo(parseJson("{'type': 'object', 'properties': {}}"));
  }

  @ParameterizedTest
  @ValueSource(classes = {String.class, int.class, List.class, Reason.class})
  void rejectsTypeThatIsNotAnObject(Class<?> type) {
    assertThatThrownBy(() -> JsonBinding.deriveSchema(type))
        .isInstanceOf(LullException.class)
        .hasMessageContaining("arguments are a JSON object, but " + type.getSimpleName());
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "2.0", "0.2e1"})
  void deserializesEveryFormOfIntegerThatSchemaAccepts(String number) {
    assertThat(JsonBinding.fromJson(parseJson("{'count': " + number + "}"), Line.class).count)
        .isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.5", "1e30", "null"})
  void rejectsValueThatIntegerCannotHold(String value) {
    assertThatThrownBy(
            () -> JsonBinding.fromJson(parseJson("{'count': " + value + "}"), Line.class))
        .isInstanceOf(LullException.class);
  }

  static class Graph<T> {
    public T value;
    public Graph<Byte> first;
    public Graph<Short> second;
    public Graph<Integer> third;
    public Graph<Long> fourth;
    public Graph<Float> fifth;
    public Graph<Double> sixth;
    public Graph<String> seventh;
    public Graph<Boolean> eighth;
  }

  @Test
  void limitsSchemaOfMutuallyRecursiveTypes() {
    JsonNode schema = JsonBinding.deriveSchema(Graph.class);

    assertThat(schema.toString()).hasSizeLessThan(100_000);
    assertThat(schema.get("properties")).hasSize(9);
    assertThat(JsonSchema.compile(schema).validate(parseJson("{'eighth': {'first': {}}}")))
        .isEmpty();
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_16)
  void describesRecordComponents(@TempDir Path directory) throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("Order.java"), "public record Order(String id, int count) {}");
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
        .isZero();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      JsonNode schema = JsonBinding.deriveSchema(loader.loadClass("Order"));

      assertThat(schema.get("properties").fieldNames()).toIterable().containsExactly("id", "count");
      assertThat(schema.get("required")).hasToString("[\"count\"]");
    }
  }
}
