package dev.lull.server.batch.backfill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFileTest {
  @TempDir Path directory;
  private InputFile input;

  @BeforeEach
  void createInput() throws IOException {
    input = new InputFile(Files.writeString(directory.resolve("in.csv"), "id\n1"), UTF_8, "id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", "\rx", "  =1", "\u00a0\u200b=1", "＝1"})
  void escapesFormulaInEveryCell(String text) throws IOException {
    assertThat(writeAndParseRow(text))
        .containsExactly("'" + text, "DEAD", "", "'" + text, "'" + text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "-100123", "-1.5", "a=b", "a,\"b\"\n- c"})
  void preservesOtherText(String text) throws IOException {
    assertThat(writeAndParseRow(text)).containsExactly(text, "DEAD", "", text, text);
  }

  @Test
  void rejectsEveryNameOfInputFile() throws IOException {
    Path file = input.getPath();
    for (Path alias :
        List.of(
            directory.resolve("./in.csv"),
            Files.createSymbolicLink(directory.resolve("soft.csv"), file),
            Files.createLink(directory.resolve("hard.jsonl"), file))) {
      assertThatThrownBy(() -> new OutputFile(alias, input))
          .hasMessageContaining("is the input file");
    }
  }

  @Test
  void preservesEarlierResultsWithoutCommit() throws IOException {
    Path file = Files.writeString(directory.resolve("out.csv"), "earlier");
    new OutputFile(file, input).close();
    assertThat(file).hasContent("earlier");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("in.csv", "out.csv");
  }

  private List<String> writeAndParseRow(String text) throws IOException {
    Path file = directory.resolve("out.csv");
    try (OutputFile output = new OutputFile(file, input)) {
      output.writeResult(
          RecordResult.ofRun(
              Json.object()
                  .put("subject", text)
                  .put("status", "DEAD")
                  .put("output", text)
                  .put("reason", text)));
      output.commit();
    }
    return CSVParser.parse(Files.readString(file), CSVFormat.RFC4180).getRecords().get(1).toList();
  }
}
