package dev.lull.server.config.yaml;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads the entries of a mapping. Resolves merge keys and rejects duplicate keys. */
final class YamlMappings {
  /** In "{secret:abc}" the key is "secret:abc", which an unknown-key error must not quote. */
  private static final Pattern SEPARATOR_WITHOUT_SPACE = Pattern.compile("[:=]\\S");

  private YamlMappings() {}

  static Map<String, YamlValue> readEntries(YamlValue parent, MappingNode mapping) {
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    Map<String, YamlValue> merged = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      ScalarNode key = readKey(parent, tuple);
      YamlValue value = parent.createChild(key, tuple.getValueNode());
      if (key.getTag().equals(Tag.MERGE)) {
        value.asList().forEach(source -> mergeEntries(parent, source, merged));
        continue;
      }
      YamlValue duplicate = entries.putIfAbsent(key.getValue(), value);
      if (duplicate != null) {
        throw value.newError("this key is already set on line " + duplicate.getLineNumber());
      }
    }
    merged.forEach(entries::putIfAbsent);
    return entries;
  }

  private static void mergeEntries(
      YamlValue parent, YamlValue source, Map<String, YamlValue> merged) {
    if (!(source.getNode() instanceof MappingNode)) {
      throw source.newError("only a mapping can be merged, as in \"<<: *defaults\"");
    }
    readEntries(parent, (MappingNode) source.getNode()).forEach(merged::putIfAbsent);
  }

  private static ScalarNode readKey(YamlValue parent, NodeTuple tuple) {
    Node key = tuple.getKeyNode();
    if (!(key instanceof ScalarNode)) {
      throw parent
          .withPosition(key)
          .newError("a key must be text; put quotes around text that begins with {");
    }
    ScalarNode scalar = (ScalarNode) key;
    boolean hasNoValue = tuple.getValueNode().getTag().equals(Tag.NULL);
    if (hasNoValue
        && scalar.isPlain()
        && SEPARATOR_WITHOUT_SPACE.matcher(scalar.getValue()).find()) {
      throw parent.withPosition(key).newError("write \"key: value\", with a space after the colon");
    }
    return scalar;
  }
}
