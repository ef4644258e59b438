package dev.lull.server.batch.evaluation;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.internal.util.JsonNodes;
import javax.annotation.Nullable;

/**
 * One field's values in two outputs. A value is null, and absent from JSON, if its output lacks the
 * field.
 */
@AutoValue
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class FieldComparison {
  FieldComparison() {}

  static FieldComparison of(String field, @Nullable JsonNode expected, @Nullable JsonNode actual) {
    return new AutoValue_FieldComparison(field, expected, actual);
  }

  public abstract String getField();

  public abstract @Nullable JsonNode getExpected();

  public abstract @Nullable JsonNode getActual();

  boolean isMatch() {
    JsonNode expected = getExpected();
    JsonNode actual = getActual();
    return expected != null && actual != null && JsonNodes.areEqual(expected, actual);
  }
}
