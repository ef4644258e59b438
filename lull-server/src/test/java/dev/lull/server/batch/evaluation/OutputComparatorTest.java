package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputComparatorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'a': 1, 'b': [1, {'c': 2}]} | {'b': [1.0, {'c': 2}], 'a': 1e0} | ``",
        "{'a': {'b': 1, 'c': 2}}      | {'a': {'b': 1, 'c': 3}}          | a.c",
        "{'a': [1, 2]}                | {'a': [2, 1]}                    | a",
        "{'a': null, 'b': 1}          | {'b': '1', 'c': 1}               | a b c",
        "{'a.b': 1}                   | {'a': {'b': 1}}                  | \"a.b\" a.b",
        "9007199254740993             | 9007199254740992                 | output"
      })
  void findsDifferingFields(String expected, String actual, String differingFields) {
    assertThat(listDifferences(List.of(), expected, actual)).isEqualTo(differingFields);
  }

  @Test
  void comparesOnlySelectedFieldsAndTheirChildren() {
    assertThat(
            listDifferences(List.of("a"), "{'a': {'b': 1}, 'ab': 1}", "{'a': {'b': 2}, 'ab': 2}"))
        .isEqualTo("a.b");
  }

  private static String listDifferences(List<String> fields, String expected, String actual) {
    return new OutputComparator(fields)
            .compareOutputs(
                Json.parse(expected.replace('\'', '"')), Json.parse(actual.replace('\'', '"')))
            .stream()
            .filter(comparison -> !comparison.isMatch())
            .map(FieldComparison::getField)
            .collect(joining(" "));
  }
}
