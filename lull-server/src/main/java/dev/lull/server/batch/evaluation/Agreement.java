package dev.lull.server.batch.evaluation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts the cases in which answers equal their reference, in all compared fields and in each. */
public final class Agreement {
  private Ratio allFields = Ratio.of(0, 0);
  private final Map<String, Ratio> fields = new LinkedHashMap<>();

  /** Records one case, and returns whether it agrees. A case without an answer does not. */
  boolean recordCase(List<FieldComparison> comparisons, boolean hasAnswer) {
    for (FieldComparison comparison : comparisons) {
      fields.put(
          comparison.getField(), getRatio(comparison.getField()).addCase(comparison.isMatch()));
    }
    boolean isMatch = hasAnswer && comparisons.stream().allMatch(FieldComparison::isMatch);
    allFields = allFields.addCase(isMatch);
    return isMatch;
  }

  public Ratio getAllFields() {
    return allFields;
  }

  /** The names of the compared fields. */
  public Set<String> getFieldNames() {
    return fields.keySet();
  }

  /** A field is compared in the cases in which the answer or the reference has it. */
  public Ratio getRatio(String field) {
    return fields.getOrDefault(field, Ratio.of(0, 0));
  }
}
