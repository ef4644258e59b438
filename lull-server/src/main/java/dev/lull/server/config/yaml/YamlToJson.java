package dev.lull.server.config.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Converts untyped YAML to JSON. Only unquoted true, false, null and decimal numbers become
 * non-strings, so an enum's {@code no}, {@code 007} and {@code 12:30} stay as written.
 */
final class YamlToJson {
  private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");
  private static final Pattern NUMBER =
      Pattern.compile("-?((0|[1-9]\\d*)(\\.\\d+)?|\\.\\d+)([eE][-+]?\\d{1,9})?");

  private YamlToJson() {}

  static JsonNode convertValue(YamlValue value) {
    Node node = value.getNode();
    if (node instanceof MappingNode) {
      ObjectNode object = Json.object();
      value.asMap().forEach((key, entry) -> object.set(key, convertValue(entry)));
      return object;
    }
    if (node instanceof SequenceNode) {
      ArrayNode array = Json.object().arrayNode();
      value.asList().forEach(item -> array.add(convertValue(item)));
      return array;
    }
    if (node.getTag().equals(Tag.NULL)) {
      return NullNode.getInstance();
    }
    return ((ScalarNode) node).isPlain()
        ? convertPlainScalar(value.asString())
        : TextNode.valueOf(value.asString());
  }

  private static JsonNode convertPlainScalar(String text) {
    if (BOOLEAN.matcher(text).matches()) {
      return Json.parse(text.toLowerCase(Locale.ROOT));
    }
    if (NUMBER.matcher(text).matches()) {
      return Json.parse(new BigDecimal(text).toString());
    }
    return TextNode.valueOf(text);
  }
}
