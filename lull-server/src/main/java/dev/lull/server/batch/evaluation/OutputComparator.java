package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Compares outputs field by field. A nested field has a dotted name, and an array is one value. */
public final class OutputComparator {
  /** The field name of an output that is not an object. */
  private static final String WHOLE_OUTPUT = "output";

  private final List<String> selectedFields;

  /** Compares {@code selectedFields} with their nested fields, or all fields if it is empty. */
  public OutputComparator(List<String> selectedFields) {
    this.selectedFields = List.copyOf(selectedFields);
  }

  /**
   * Rejects a selected field that no output has, since all cases would agree on it.
   *
   * @throws LullException if a selected field is in none of {@code outputs}
   */
  void checkSelectedFields(List<JsonNode> outputs) {
    Set<String> names = new TreeSet<>();
    outputs.forEach(output -> names.addAll(flattenOutput(output).keySet()));
    for (String field : selectedFields) {
      Preconditions.checkArgument(
          names.stream().anyMatch(name -> isWithinField(name, field)),
          "no stored output has the field "
              + ErrorMessages.quote(field)
              + ErrorMessages.formatSuggestion(field, names));
    }
  }

  /** Compares each selected field that either output has. A null {@code actual} has no fields. */
  List<FieldComparison> compareOutputs(JsonNode expected, @Nullable JsonNode actual) {
    Map<String, JsonNode> expectedFields = flattenOutput(expected);
    Map<String, JsonNode> actualFields = actual == null ? Map.of() : flattenOutput(actual);
    return Stream.concat(expectedFields.keySet().stream(), actualFields.keySet().stream())
        .distinct()
        .filter(
            name ->
                selectedFields.isEmpty()
                    || selectedFields.stream().anyMatch(field -> isWithinField(name, field)))
        .map(name -> FieldComparison.of(name, expectedFields.get(name), actualFields.get(name)))
        .collect(toList());
  }

  private static boolean isWithinField(String name, String field) {
    return name.equals(field) || name.startsWith(field + ".");
  }

  private static Map<String, JsonNode> flattenOutput(JsonNode output) {
    Map<String, JsonNode> fields = new LinkedHashMap<>();
    collectFields("", output, fields);
    return fields;
  }

  private static void collectFields(String name, JsonNode value, Map<String, JsonNode> fields) {
    if (!value.isObject() || value.isEmpty()) {
      fields.put(name.isEmpty() ? WHOLE_OUTPUT : name, value);
      return;
    }
    for (String key : JsonNodes.getKeys(value)) {
      // Quoting keeps the key "a.b" distinct from b within a.
      String segment = key.isEmpty() || key.contains(".") ? TextNode.valueOf(key).toString() : key;
      collectFields(name.isEmpty() ? segment : name + "." + segment, value.get(key), fields);
    }
  }
}
