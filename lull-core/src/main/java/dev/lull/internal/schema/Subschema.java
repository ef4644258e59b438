package dev.lull.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import java.util.ArrayList;
import java.util.List;

/** One object or boolean of a schema. Only the compiler modifies it. */
final class Subschema {
  final JsonNode source;

  /** The location in the document, for error messages. */
  final String jsonPointer;

  final List<KeywordValidator> validators = new ArrayList<>();

  /** The {@code unevaluated*} keywords, which run after {@code validators}. */
  final List<KeywordValidator> unevaluatedValidators = new ArrayList<>();

  /** The resource against which its references resolve. */
  final SchemaResource resource;

  /** The subschemas that apply to the same value. A cycle of these would recurse infinitely. */
  final List<Subschema> inPlaceSubschemas = new ArrayList<>();

  Subschema(JsonNode source, String jsonPointer, SchemaResource resource) {
    this.resource = resource;
    this.source = source;
    this.jsonPointer = ErrorMessages.truncate(jsonPointer, 300);
  }

  LullException newSchemaException(String reason) {
    return LullException.invalid("schema at " + jsonPointer + ": " + reason);
  }
}
