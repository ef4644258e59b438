package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A schema's root, or a subschema with its own {@code $id}: the scope of anchors and JSON pointers.
 * Its URI is only an identifier, and is never fetched.
 */
final class SchemaResource {
  private final JsonNode root;
  private final String uri;
  private final Map<String, List<Subschema>> anchors = new HashMap<>();

  SchemaResource(JsonNode root, String uri) {
    this.root = root;
    this.uri = uri;
  }

  JsonNode getRoot() {
    return root;
  }

  /** Resolves {@code reference} against this resource's URI, and drops the fragment. */
  String resolveUri(String reference) {
    String withoutFragment = reference.split("#", 2)[0];
    try {
      return URI.create(uri).resolve(withoutFragment).toString();
    } catch (IllegalArgumentException notAUri) {
      // Schema generators write type names such as "List<Order>" in $id. They match literally.
      return withoutFragment;
    }
  }

  void addAnchor(String name, Subschema schema) {
    List<Subschema> schemas = anchors.computeIfAbsent(name, unused -> new ArrayList<>());
    // One subschema may declare the same name in $anchor and in $dynamicAnchor.
    if (schemas.isEmpty() || !schemas.get(schemas.size() - 1).equals(schema)) {
      schemas.add(schema);
    }
  }

  /** The subschemas that declare the anchor {@code name}. More than one is ambiguous. */
  List<Subschema> findAnchors(String name) {
    return anchors.getOrDefault(name, List.of());
  }
}
