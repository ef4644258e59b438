package dev.lull.server.config.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.ConfigKey;
import dev.lull.Durations;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpUrl;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A YAML node with its key path and position. The caller selects the type, so {@code no} is a
 * string where a string is expected.
 */
public final class YamlValue {
  private static final Set<String> TRUE_LITERALS = Set.of("true", "yes", "on");
  private static final Set<String> FALSE_LITERALS = Set.of("false", "no", "off");
  private static final Pattern RATE = Pattern.compile("(\\d{1,9})\\h*/\\h*([\\d.]*)\\h*([a-z]+)");

  private final YamlFile file;
  private final Node node;
  private final String keyPath;
  private final Mark position;

  YamlValue(YamlFile file, Node node, String keyPath, Mark position) {
    this.file = file;
    this.node = node;
    this.keyPath = keyPath;
    this.position = position;
    if (node.isTwoStepsConstruction()) {
      throw newError("an anchor is used inside itself");
    }
  }

  /** Returns the scalar with its references to variables and files resolved. */
  public String asString() {
    if (!isScalar()) {
      throw newError("expected a scalar; if this is text, put quotes around it");
    }
    if (isBlank()) {
      throw newError("the value is missing");
    }
    return withErrorLocation(() -> file.interpolate((ScalarNode) node));
  }

  /** Returns the string without surrounding whitespace. Rejects a blank string. */
  public String asNonBlankString() {
    String text = asString().strip();
    if (text.isEmpty()) {
      throw newError("the value is empty");
    }
    return text;
  }

  /** Returns the source of an expression, whose leading negation YAML would consume as a tag. */
  public String asExpression() {
    Mark start = node.getStartMark();
    if (start.getPointer() < start.getBuffer().length
        && start.getBuffer()[start.getPointer()] == '!') {
      throw newError(
          "YAML reads a leading \"!\" as a tag; put double quotes around the expression");
    }
    return asNonBlankString();
  }

  public int asInt() {
    try {
      return Integer.parseInt(asNonBlankString().replace("_", ""));
    } catch (NumberFormatException e) {
      throw newError("expected an integer up to " + Integer.MAX_VALUE + ", not " + quoteSource());
    }
  }

  public BigDecimal asDecimal() {
    try {
      return new BigDecimal(asNonBlankString());
    } catch (NumberFormatException e) {
      throw newError("expected a number like 0.15, not " + quoteSource());
    }
  }

  public boolean asBoolean() {
    String text = asNonBlankString().toLowerCase(Locale.ROOT);
    if (!TRUE_LITERALS.contains(text) && !FALSE_LITERALS.contains(text)) {
      throw newError("expected true or false, not " + quoteSource());
    }
    return TRUE_LITERALS.contains(text);
  }

  public Duration asDuration() {
    return withErrorLocation(() -> Durations.parse(asNonBlankString()));
  }

  /** Parses calls in a period, such as {@code 500/m}, and passes both to {@code setter}. */
  public <T> T applyRate(BiFunction<Integer, Duration, T> setter) {
    Matcher rate = RATE.matcher(asNonBlankString());
    if (!rate.matches()) {
      throw newError("expected calls in a period, like 500/m or 10/30s");
    }
    String periodCount = rate.group(2).isEmpty() ? "1" : rate.group(2);
    return setter.apply(
        Integer.parseInt(rate.group(1)), Durations.parse(periodCount + rate.group(3)));
  }

  public ZoneId asTimeZone() {
    try {
      return ZoneId.of(asNonBlankString());
    } catch (DateTimeException e) {
      throw newError("expected a time zone like Europe/Berlin or +02:00, not " + quoteSource());
    }
  }

  /** Returns an http or https URL. It is validated here, so that an error has this value's line. */
  public String asUrl() {
    String url = asNonBlankString();
    withErrorLocation(() -> HttpUrl.parse(url));
    return url;
  }

  /** Returns the path, resolved against the directory of the YAML file. */
  public Path asPath() {
    return withErrorLocation(() -> file.getPath().resolveSibling(asNonBlankString()));
  }

  /** Returns the constant with this name, ignoring case. */
  public <E extends Enum<E>> E asChoice(E[] constants) {
    return asChoice(constants, Enum::name);
  }

  /** Returns the choice whose name under {@code nameFunction} matches, ignoring case. */
  public <T> T asChoice(T[] choices, Function<T, String> nameFunction) {
    Map<String, T> choicesByName = new LinkedHashMap<>();
    for (T choice : choices) {
      choicesByName.put(nameFunction.apply(choice).toLowerCase(Locale.ROOT), choice);
    }
    return resolveName("value", asNonBlankString().toLowerCase(Locale.ROOT), choicesByName);
  }

  /** Returns the candidate that this value names, such as a model defined elsewhere in the file. */
  public <T> T resolveReference(String kind, Map<String, T> candidates) {
    return resolveName(kind, asNonBlankString(), candidates);
  }

  /** Returns the items of a sequence. Any other value is a list of one item. */
  public List<YamlValue> asList() {
    if (!(node instanceof SequenceNode)) {
      return isBlank() ? List.of() : List.of(this);
    }
    List<YamlValue> items = new ArrayList<>();
    for (Node item : ((SequenceNode) node).getValue()) {
      items.add(new YamlValue(file, item, keyPath + "[" + items.size() + "]", item.getStartMark()));
    }
    return items;
  }

  /** Returns the entries of a mapping with user-defined keys, in file order. */
  public Map<String, YamlValue> asMap() {
    if (isBlank()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode)) {
      throw newError("expected a mapping, as in \"key: value\"");
    }
    return YamlMappings.readEntries(this, (MappingNode) node);
  }

  /** Reads a mapping with fixed keys. Rejects any key that {@code reader} does not read. */
  public <T> T readSection(Function<YamlSection, T> reader) {
    YamlSection section = asSection();
    T result = withErrorLocation(() -> reader.apply(section));
    section.rejectUnknownKeys();
    return result;
  }

  /** Returns a mapping with fixed keys, without rejecting unknown keys. */
  public YamlSection asSection() {
    return new YamlSection(this);
  }

  /** Converts a value of any type to JSON. */
  public JsonNode asJson() {
    return YamlToJson.convertValue(this);
  }

  /** Reads the file at this path with {@code reader}, and adds the result to the fingerprint. */
  public JsonNode readJsonFile(Function<Path, JsonNode> reader) {
    JsonNode json = reader.apply(asPath());
    file.setResolvedText(node, json.toString());
    return json;
  }

  /** Hashes this value, with the variables and files of those parts that have been read. */
  public String computeFingerprint() {
    return YamlFingerprinter.computeFingerprint(file, node);
  }

  /** Returns the value's location, such as {@code bots.support.models[0]}. */
  public String getKeyPath() {
    return keyPath;
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  public boolean isScalar() {
    return node instanceof ScalarNode;
  }

  /** Runs {@code action}, and reports its validation error at this value's position. */
  public <T> T withErrorLocation(Supplier<T> action) {
    try {
      return action.get();
    } catch (LullException e) {
      throw locateError(e);
    } catch (IllegalArgumentException e) {
      throw newError(String.valueOf(e.getMessage()));
    }
  }

  /** Creates an error at this value's line. */
  public ConfigException newError(String message) {
    return file.newError(getLineNumber(), keyPath.isEmpty() ? message : keyPath + ": " + message);
  }

  /** Reports {@code cause} at the innermost segment of its configuration key that the file has. */
  private ConfigException locateError(LullException cause) {
    ConfigKey key = cause.getConfigKey();
    YamlValue value = this;
    for (String segment : key == null ? List.<String>of() : key.getSegments()) {
      YamlValue child = value.node instanceof MappingNode ? value.asMap().get(segment) : null;
      if (child == null) {
        break;
      }
      value = child;
    }
    return value.newError(cause.getReason());
  }

  Node getNode() {
    return node;
  }

  public int getLineNumber() {
    return position.getLine() + 1;
  }

  YamlValue createChild(ScalarNode key, Node value) {
    String childPath = keyPath.isEmpty() ? key.getValue() : keyPath + "." + key.getValue();
    return new YamlValue(file, value, childPath, key.getStartMark());
  }

  /** Returns this value at the position of {@code other}, which the error must not quote. */
  YamlValue withPosition(Node other) {
    return new YamlValue(file, node, keyPath, other.getStartMark());
  }

  /** Whether the file says {@code null} or {@code ~}. */
  boolean isNull() {
    return node.getTag().equals(Tag.NULL) && !isBlank();
  }

  private boolean isBlank() {
    return isScalar() && ((ScalarNode) node).isPlain() && ((ScalarNode) node).getValue().isEmpty();
  }

  private <T> T resolveName(String kind, String text, Map<String, T> candidates) {
    T match = candidates.get(text);
    if (match == null) {
      throw newError(
          "unknown "
              + kind
              + " "
              + quoteSource()
              + "; "
              + TypoHints.formatHint(text, candidates.keySet()));
    }
    return match;
  }

  /** Quotes the scalar before interpolation, so that errors do not reveal a variable's value. */
  private String quoteSource() {
    return "\"" + ((ScalarNode) node).getValue() + "\"";
  }
}
