package dev.lull.server.batch.backfill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,title\n007,\"a, b\nc\"\n08,é\n",
        "\uFEFFid,title\r\n007,\"a, b\r\nc\"\r\n08,é",
        "id,title\r007,\"a, b\rc\"\r08,é\r",
        "sep=;\nid;title\n007;\"a, b\nc\"\n08;é\n;\n",
        "id\ttitle\n007\t\"a, b\nc\"\n08\té\n",
        "Tickets \"2022\n\"Exported, by Ann\n\nid , title\n007 , \"a, b\nc\" \n  \n08, é\n\n",
        "ID,Title\n007,\"a, b\nc\"\nID,Title\n08,é\n",
        ",id,title,\n0,007,\"a, b\nc\",\n1,08,é,\n",
        "id,title\n007,\"a, b\nc\"\n\uFEFFid,title\n08,é\n"
      })
  void readsSameRecordsFromEveryCsvDialect(String text) throws IOException {
    assertThat(readRecords("in.CSV", text))
        .extracting(record -> record.getSubject() + " " + record.getInput())
        .containsExactly(
            "007 {\"id\":\"007\",\"title\":\"a, b\\nc\"}", "08 {\"id\":\"08\",\"title\":\"é\"}");
  }

  @Test
  void readsRandomCellsWithEveryDelimiter() throws IOException {
    Random random = new Random(1);
    String alphabet = "a é,;\t|\"\n\\#";
    for (char delimiter : ",;\t|".toCharArray()) {
      CSVFormat format =
          CSVFormat.RFC4180
              .builder()
              .setDelimiter(delimiter)
              .setQuoteMode(QuoteMode.MINIMAL)
              .build();
      StringBuilder text = new StringBuilder();
      format.printRecord(text, "a", "id", "b");
      List<JsonNode> expected = new ArrayList<>();
      for (int index = 0; index < 300; index++) {
        String cell =
            random
                .ints(random.nextInt(6), 0, alphabet.length())
                .mapToObj(i -> "" + alphabet.charAt(i))
                .collect(joining());
        format.printRecord(text, cell, index, cell);
        expected.add(Json.object().put("a", cell).put("id", "" + index).put("b", cell));
      }
      assertThat(readRecords("in.csv", text.toString()))
          .extracting(InputRecord::getInput)
          .isEqualTo(expected);
    }
  }

  @Test
  void collectsRepeatedColumnsInArray() throws IOException {
    assertThat(readRecords("in.csv", "id,tag,tag\n1,a,b\n2,,\n"))
        .extracting(record -> String.valueOf(record.getInput()))
        .containsExactly("{\"id\":\"1\",\"tag\":[\"a\",\"b\"]}", "{\"id\":\"2\",\"tag\":[]}");
  }

  @Test
  void reportsInvalidCsvRowsAndContinues() throws IOException {
    String text =
        String.join(
            "\n",
            "id,title,",
            "1,\"two\nlines\",",
            "2,\"unclosed,",
            "3,\"ok\",",
            "4,a,b",
            "5,a,b,",
            ",no id,",
            "1.23457E+11,a,",
            "Total,,",
            "6,\"unclosed",
            "7,ok,");
    assertThat(readRecords("in.csv", text))
        .extracting(InputFileTest::describeRecord)
        .containsExactly(
            "2: 1",
            "4: a quoted cell is not closed, or contains a quote that is not doubled",
            "5: 3",
            "6: there is a value after the last named column, \"title\"",
            "7: expected 3 cells, as in the header, but found 4",
            "8: id is empty",
            "9: id 1.23457E+11 was rounded by a spreadsheet; export that column as text",
            "10: this is a row of totals, not a record",
            "11: a quoted cell is not closed, or contains a quote that is not doubled",
            "12: 7");
  }

  @Test
  void reportsInvalidJsonLinesAndContinues() throws IOException {
    String text =
        String.join(
            "\r\n",
            "\uFEFF{\"id\": \"007\"}",
            " ",
            "{\"id\": 12345678901234567890}",
            "{\"ID\": 1}",
            "{\"id\": 1.5}",
            "[1]",
            "{\"id\": 1",
            "{\"id\": 2}");
    List<InputRecord> records = readRecords("in.jsonl", text);
    assertThat(records.remove(5).getError()).startsWith("not JSON");
    assertThat(records)
        .extracting(InputFileTest::describeRecord)
        .containsExactly(
            "1: 007",
            "3: 12345678901234567890",
            "4: there is no field \"id\" (did you mean \"ID\"?)",
            "5: id must be a string or an integer, not 1.5",
            "6: expected a JSON object, not an array",
            "8: 2");
  }

  @Test
  void skipsOversizedRecord() throws IOException {
    String text = "id,title\n1," + "x".repeat(LineReader.MAX_RECORD_CHARS) + "\n2,ok";
    assertThat(readRecords("in.csv", text))
        .extracting(InputFileTest::describeRecord)
        .containsExactly(
            "2: the row is longer than 4194304 characters, or has an unclosed quote", "3: 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "in.csv   | ''             | the file is empty",
        "in.csv   | id,title       | has no records",
        "in.csv   | ids,title      | has a column \"id\" (did you mean \"ids\"?)",
        "in.csv   | id,id          | line 1 has several columns named \"id\"",
        "in.jsonl | [{\"id\": 1}]  | convert it with `jq",
        "in.xlsx  | id             | the extension must be .csv"
      })
  void rejectsUnreadableFile(String name, String text, String expectedMessage) {
    assertThatThrownBy(() -> readRecords(name, text)).hasMessageContaining(expectedMessage);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16"})
  void readsOtherEncodingOnlyIfGiven(String encoding) throws IOException {
    Path file =
        Files.writeString(directory.resolve("in.csv"), "id\né\n", Charset.forName(encoding));
    assertThatThrownBy(() -> readRecords(file, UTF_8))
        .hasMessageContaining("is not valid UTF-8; pass its --encoding");
    assertThat(readRecords(file, Charset.forName(encoding)))
        .extracting(InputRecord::getSubject)
        .containsExactly("é");
  }

  private List<InputRecord> readRecords(String name, String text) throws IOException {
    return readRecords(Files.writeString(directory.resolve(name), text), UTF_8);
  }

  private static List<InputRecord> readRecords(Path file, Charset charset) {
    List<InputRecord> records = new ArrayList<>();
    new InputFile(file, charset, "id").forEachRecord(records::add);
    return records;
  }

  private static String describeRecord(InputRecord record) {
    return record.getLineNumber()
        + ": "
        + Objects.requireNonNullElse(record.getError(), record.getSubject());
  }
}
