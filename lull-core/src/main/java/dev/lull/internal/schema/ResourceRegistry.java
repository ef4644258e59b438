package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.util.Preconditions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The resources of one schema document, by URI. */
final class ResourceRegistry {
  private static final int MAX_RESOURCE_COUNT = 1000;
  private static final int MAX_URI_CHARS = 2000;

  private final List<SchemaResource> resources = new ArrayList<>();
  private final Map<String, List<SchemaResource>> resourcesByUri = new HashMap<>();

  ResourceRegistry(JsonNode document) {
    SchemaResource defaultBase = new SchemaResource(document, "/");
    register(document, defaultBase.resolveUri(document.path("$id").asText("")));
  }

  SchemaResource getRootResource() {
    return resources.get(0);
  }

  List<SchemaResource> getResources() {
    return resources;
  }

  /** A new resource if the subschema {@code source} has its own URI, otherwise {@code parent}. */
  @SuppressWarnings("ReferenceEquality") // An equal copy of the root is another resource.
  SchemaResource resolveResource(JsonNode source, SchemaResource parent) {
    String id = source.path("$id").asText("");
    boolean embedded = source != parent.getRoot() && !id.isEmpty() && !id.startsWith("#");
    return embedded ? register(source, parent.resolveUri(id)) : parent;
  }

  /** The distinct resources that have {@code uri}. More than one is ambiguous. */
  List<SchemaResource> findResources(String uri) {
    return resourcesByUri.getOrDefault(uri, List.of());
  }

  private SchemaResource register(JsonNode source, String uri) {
    Preconditions.checkArgument(
        resources.size() < MAX_RESOURCE_COUNT,
        "the schema has more than " + MAX_RESOURCE_COUNT + " \"$id\" URIs");
    Preconditions.checkArgument(
        uri.length() <= MAX_URI_CHARS,
        "an \"$id\" resolves to more than " + MAX_URI_CHARS + " characters");
    SchemaResource resource = new SchemaResource(source, uri);
    resources.add(resource);
    List<SchemaResource> sameUri = resourcesByUri.computeIfAbsent(uri, unused -> new ArrayList<>());
    // Generators that inline a named type repeat its $id in each identical copy.
    if (sameUri.isEmpty() || !sameUri.get(0).getRoot().equals(source)) {
      sameUri.add(resource);
    }
    return resource;
  }
}
