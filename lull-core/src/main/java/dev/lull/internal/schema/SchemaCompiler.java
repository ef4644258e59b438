package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Compiles a schema to validators. It uses a queue, so reference chains cannot overflow the stack.
 */
final class SchemaCompiler {
  private static final int MAX_SUBSCHEMAS = 20_000;
  private static final int MAX_PATTERNS = 500;

  private static final long BYTES_PER_SOURCE_CHAR = 8;
  private static final long BYTES_PER_SUBSCHEMA = 1000;
  private static final long BYTES_PER_INSTRUCTION = 200;

  private final JsonNode document;
  private final Map<JsonNode, Subschema> subschemasBySource = new IdentityHashMap<>();
  private final List<Subschema> subschemas = new ArrayList<>();
  private final Map<String, SchemaPattern> patterns = new HashMap<>();
  private final Queue<SchemaReference> unresolvedReferences = new ArrayDeque<>();
  private final ResourceRegistry resources;
  private final boolean ignoresUnknownNames;
  private int compiledCount;

  SchemaCompiler(JsonNode document, boolean ignoresUnknownNames) {
    this.document = document;
    this.resources = new ResourceRegistry(document);
    this.ignoresUnknownNames = ignoresUnknownNames;
  }

  Subschema compile() {
    Subschema root = getOrAddSubschema(document, "#", resources.getRootResource());
    // A reference may precede the $id or $anchor of its target, so references are resolved last.
    compilePendingSubschemas();
    while (!unresolvedReferences.isEmpty()) {
      unresolvedReferences.remove().resolveTarget(this, resources);
      compilePendingSubschemas();
    }
    rejectCycles();
    return root;
  }

  private void compilePendingSubschemas() {
    // The list grows as keywords request their subschemas.
    while (compiledCount < subschemas.size()) {
      compileKeywords(subschemas.get(compiledCount++));
    }
  }

  /** An upper estimate of the heap that the compiled schema retains. */
  long estimateSizeBytes() {
    long patternBytes = 0;
    for (String source : patterns.keySet()) {
      double instructionCount = new EcmaRegexTranslator(source, "").getInstructionCount();
      patternBytes +=
          BYTES_PER_INSTRUCTION
              * (source.length()
                  + (long) Math.min(instructionCount, SchemaPattern.MAX_RE2_INSTRUCTIONS));
    }
    return BYTES_PER_SOURCE_CHAR * JsonNodes.estimateSizeChars(document)
        + BYTES_PER_SUBSCHEMA * subschemas.size()
        + patternBytes;
  }

  boolean ignoresUnknownNames() {
    return ignoresUnknownNames;
  }

  void addReference(SchemaReference reference) {
    unresolvedReferences.add(reference);
  }

  /** Returns the subschema for {@code source}. Its keywords may be compiled later. */
  Subschema getOrAddSubschema(JsonNode source, String jsonPointer, SchemaResource parentResource) {
    Subschema existing = subschemasBySource.get(source);
    if (existing != null) {
      return existing;
    }
    Subschema schema =
        new Subschema(source, jsonPointer, resources.resolveResource(source, parentResource));
    if (!source.isObject() && !source.isBoolean()) {
      throw schema.newSchemaException(
          "must be an object or a boolean, not " + ErrorMessages.describeValue(source));
    }
    Preconditions.checkArgument(
        subschemas.size() < MAX_SUBSCHEMAS,
        "the schema has more than " + MAX_SUBSCHEMAS + " subschemas");
    subschemasBySource.put(source, schema);
    subschemas.add(schema);
    return schema;
  }

  SchemaPattern compilePattern(String source) {
    SchemaPattern pattern = patterns.computeIfAbsent(source, SchemaPattern::compile);
    Preconditions.checkArgument(
        patterns.size() <= MAX_PATTERNS, "the schema has more than " + MAX_PATTERNS + " patterns");
    return pattern;
  }

  private void compileKeywords(Subschema schema) {
    if (schema.source.isBoolean() && !schema.source.booleanValue()) {
      schema.validators.add((value, validation) -> ValidationError.of("is not allowed"));
    }
    boolean nullable = schema.source.path("nullable").booleanValue();
    for (String name : JsonNodes.getKeys(schema.source)) {
      KeywordValidator validator =
          KeywordRegistry.compileKeyword(new KeywordContext(this, schema, name));
      if (validator != KeywordValidator.NONE) {
        List<KeywordValidator> validators =
            name.startsWith("unevaluated") ? schema.unevaluatedValidators : schema.validators;
        validators.add(nullable ? validator.restrictTo(value -> !value.isNull()) : validator);
      }
    }
  }

  /** An iterative depth-first search for a cycle of in-place subschemas. */
  private void rejectCycles() {
    Set<Subschema> finished = new HashSet<>();
    Map<Subschema, Iterator<Subschema>> inProgress = new HashMap<>();
    Deque<Subschema> stack = new ArrayDeque<>(subschemas);
    while (!stack.isEmpty()) {
      Subschema schema = stack.element();
      Iterator<Subschema> successors =
          inProgress.computeIfAbsent(schema, s -> s.inPlaceSubschemas.iterator());
      if (finished.contains(schema) || !successors.hasNext()) {
        finished.add(stack.pop());
        inProgress.remove(schema);
        continue;
      }
      Subschema next = successors.next();
      if (inProgress.containsKey(next)) {
        throw next.newSchemaException("refers to itself without entering a property or an item");
      }
      stack.push(next);
    }
  }
}
