package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A compiled JSON Schema. One pass both checks a keyword's syntax and builds its validator, so no
 * keyword can be accepted and then ignored. Immutable, and performs no I/O.
 */
public final class JsonSchema {
  private final Subschema root;
  private final long sizeBytes;

  private JsonSchema(JsonNode source, boolean ignoresUnknownNames) {
    Preconditions.checkArgument(
        JsonNodes.getDepth(source) <= Limits.JSON_DEPTH,
        "the schema is nested deeper than " + Limits.JSON_DEPTH + " levels");
    SchemaCompiler compiler = new SchemaCompiler(source.deepCopy(), ignoresUnknownNames);
    this.root = compiler.compile();
    this.sizeBytes = compiler.estimateSizeBytes();
  }

  /**
   * Compiles a schema of draft 7, 2019-09 or 2020-12.
   *
   * @throws LullException naming the JSON pointer of a part that is malformed or unsupported
   */
  public static JsonSchema compile(JsonNode schema) {
    return new JsonSchema(schema, false);
  }

  /**
   * As {@link #compile}, but unknown keywords and formats are annotations, as the specification
   * says. For third-party schemas, in which the caller cannot correct a typo.
   */
  public static JsonSchema compileIgnoringUnknownNames(JsonNode schema) {
    return new JsonSchema(schema, true);
  }

  /** An upper estimate of the heap that this schema retains. */
  long getSizeBytes() {
    return sizeBytes;
  }

  /** Returns the first validation errors of {@code value}, each as {@code $.path: message}. */
  public List<String> validate(JsonNode value) {
    return validate(value, new ValidationContext());
  }

  /** As {@link #validate(JsonNode)}, within the step limit that remains in {@code validation}. */
  public List<String> validate(JsonNode value, ValidationContext validation) {
    if (JsonNodes.getDepth(value) > Limits.JSON_DEPTH) {
      return List.of("$: is nested deeper than " + Limits.JSON_DEPTH + " levels");
    }
    try {
      return validation.validate(root, value).stream()
          .map(ValidationError::toString)
          .distinct()
          .collect(Collectors.toUnmodifiableList());
    } catch (ValidationContext.StepLimitExceededException e) {
      return List.of("$: " + e.getMessage());
    }
  }
}
