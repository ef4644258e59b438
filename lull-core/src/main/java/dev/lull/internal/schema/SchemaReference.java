package dev.lull.internal.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.PercentEncoding;
import java.util.List;
import javax.annotation.Nullable;

/** A {@code $ref} or {@code $dynamicRef}. Its target is always in the same document. */
final class SchemaReference {
  private final KeywordContext keyword;
  private final SchemaResource baseResource;
  private final String uri;
  private @Nullable Subschema target;

  SchemaReference(KeywordContext keyword, SchemaResource baseResource) {
    this.keyword = keyword;
    this.baseResource = baseResource;
    this.uri = keyword.readString();
  }

  Subschema getTarget() {
    return requireNonNull(target, "the reference is unresolved");
  }

  /** Finds the target, and adds it to {@code compiler} if it is not a known subschema. */
  void resolveTarget(SchemaCompiler compiler, ResourceRegistry registry) {
    SchemaResource resource = findResource(registry);
    String fragment = decodeFragment();
    if (fragment.isEmpty() || fragment.startsWith("/")) {
      target = compiler.getOrAddSubschema(resolvePointer(resource, fragment), uri, resource);
    } else {
      Subschema anchored = requireUnique(resource.findAnchors(fragment));
      boolean dynamic =
          keyword.getName().equals("$dynamicRef") && hasDynamicAnchor(anchored, fragment);
      target = dynamic ? findDynamicTarget(registry, fragment) : anchored;
    }
    keyword.registerInPlace(target);
  }

  private SchemaResource findResource(ResourceRegistry registry) {
    if (uri.isEmpty() || uri.startsWith("#")) {
      return baseResource;
    }
    List<SchemaResource> resources = registry.findResources(baseResource.resolveUri(uri));
    if (resources.isEmpty()) {
      throw keyword.newSchemaException(
          "must point into this schema, as \"#/$defs/Name\" does, not to "
              + ErrorMessages.quote(uri)
              + "; remote references are not fetched");
    }
    return requireUnique(resources);
  }

  private String decodeFragment() {
    int hashIndex = uri.indexOf('#');
    String encoded = hashIndex < 0 ? "" : uri.substring(hashIndex + 1);
    try {
      return PercentEncoding.decodeComponent(encoded);
    } catch (IllegalArgumentException e) {
      throw keyword.newSchemaException("has a malformed % escape in " + ErrorMessages.quote(uri));
    }
  }

  private JsonNode resolvePointer(SchemaResource resource, String pointer) {
    // Jackson parses a pointer by recursion.
    keyword.checkValue(
        pointer.chars().filter(c -> c == '/').count() <= Limits.JSON_DEPTH,
        "a pointer of at most " + Limits.JSON_DEPTH + " segments");
    JsonNode source = resource.getRoot().at(pointer);
    return requireUnique(source.isMissingNode() ? List.of() : List.of(source));
  }

  /**
   * The outermost resource on the evaluation path that declares the dynamic anchor wins. That is
   * known at compile time if the root resource declares it, or if only one resource does.
   */
  private Subschema findDynamicTarget(ResourceRegistry registry, String name) {
    List<Subschema> candidates =
        registry.getResources().stream()
            .flatMap(resource -> resource.findAnchors(name).stream())
            .filter(schema -> hasDynamicAnchor(schema, name))
            .collect(toList());
    Subschema first = candidates.get(0);
    if (candidates.size() > 1 && !first.resource.equals(registry.getRootResource())) {
      throw keyword.newSchemaException(
          "is not supported when its target depends on the evaluation path: "
              + candidates.size()
              + " embedded resources declare the $dynamicAnchor "
              + ErrorMessages.quote(name));
    }
    return first;
  }

  private static boolean hasDynamicAnchor(Subschema schema, String name) {
    return name.equals(schema.source.path("$dynamicAnchor").textValue());
  }

  private <T> T requireUnique(List<T> matches) {
    if (matches.size() != 1) {
      String reason = matches.isEmpty() ? "does not exist" : "is declared more than once";
      throw keyword.newSchemaException(
          "points to " + ErrorMessages.quote(uri) + ", which " + reason);
    }
    return matches.get(0);
  }
}
