package dev.lull.server.config.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.util.Digests;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Hashes a YAML value. Comments and layout have no effect, and the order of keys has. */
final class YamlFingerprinter {
  private final YamlFile file;

  /** Each node is hashed once, so that nested and recursive aliases take linear time. */
  private final Map<Node, byte[]> digests = new IdentityHashMap<>();

  private YamlFingerprinter(YamlFile file) {
    this.file = file;
  }

  static String computeFingerprint(YamlFile file, Node node) {
    return Base64.getEncoder().encodeToString(new YamlFingerprinter(file).hashNode(node));
  }

  private byte[] hashNode(Node node) {
    byte[] cached = digests.putIfAbsent(node, new byte[0]);
    if (cached != null) {
      return cached;
    }
    MessageDigest digest = Digests.createSha256();
    // The tag distinguishes 1 from "1".
    digest.update((node.getTag() + " ").getBytes(UTF_8));
    if (node instanceof MappingNode) {
      for (NodeTuple entry : ((MappingNode) node).getValue()) {
        digest.update(hashNode(entry.getKeyNode()));
        digest.update(hashNode(entry.getValueNode()));
      }
    } else if (node instanceof SequenceNode) {
      ((SequenceNode) node).getValue().forEach(item -> digest.update(hashNode(item)));
    } else {
      digest.update(file.getResolvedText((ScalarNode) node).getBytes(UTF_8));
    }
    byte[] hash = digest.digest();
    digests.put(node, hash);
    return hash;
  }
}
