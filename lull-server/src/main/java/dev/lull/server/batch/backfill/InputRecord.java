package dev.lull.server.batch.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import javax.annotation.Nullable;

/** One record of an input file. It has either an input or an error. */
@AutoValue
abstract class InputRecord {
  static InputRecord ofValid(long lineNumber, String subject, JsonNode input) {
    return new AutoValue_InputRecord(lineNumber, subject, input, null);
  }

  static InputRecord ofInvalid(long lineNumber, String subject, String error) {
    return new AutoValue_InputRecord(lineNumber, subject, null, error);
  }

  /** The line on which the record starts, from 1. */
  abstract long getLineNumber();

  /** Empty if the subject could not be read. */
  abstract String getSubject();

  abstract @Nullable JsonNode getInput();

  abstract @Nullable String getError();
}
