package dev.lull.server.batch.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads one JSON object from each line that is not blank. */
final class JsonLinesReader implements RecordReader {
  private final LineReader lines;
  private final String subjectField;
  private boolean hasReadRecord;

  JsonLinesReader(LineReader lines, String subjectField) {
    this.lines = lines;
    this.subjectField = subjectField;
  }

  @Override
  public Optional<InputRecord> readRecord() {
    String line;
    do {
      line = lines.readLine();
    } while (line != null && line.isBlank());
    if (line == null) {
      return Optional.empty();
    }
    Preconditions.checkArgument(
        hasReadRecord || !(line.strip().startsWith("[") || line.strip().equals("{")),
        "expected one JSON object on each line, but found an array or indented JSON; convert it with `jq -c '.[]'` or `jq -c .`");
    hasReadRecord = true;
    long lineNumber = lines.getNextLineNumber() - 1;
    try {
      Preconditions.checkArgument(
          line.length() <= LineReader.MAX_RECORD_CHARS,
          "the line is longer than " + LineReader.MAX_RECORD_CHARS + " characters");
      JsonNode input = Json.parse(line);
      return Optional.of(InputRecord.ofValid(lineNumber, extractSubject(input), input));
    } catch (LullException e) {
      return Optional.of(InputRecord.ofInvalid(lineNumber, "", e.getReason()));
    }
  }

  private String extractSubject(JsonNode input) {
    Preconditions.checkArgument(
        input.isObject(), "expected a JSON object, not " + ErrorMessages.describeValue(input));
    JsonNode subject = input.get(subjectField);
    if (subject == null) {
      List<String> fields = new ArrayList<>();
      input.fieldNames().forEachRemaining(fields::add);
      throw LullException.invalid(
          "there is no field "
              + ErrorMessages.quote(subjectField)
              + ErrorMessages.formatSuggestion(subjectField, fields));
    }
    Preconditions.checkArgument(
        subject.isTextual() || subject.isIntegralNumber(),
        subjectField
            + " must be a string or an integer, not "
            + ErrorMessages.describeValue(subject));
    return Preconditions.checkId(subjectField, subject.asText());
  }
}
