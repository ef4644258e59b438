package dev.lull.server.batch.backfill;

import dev.lull.LullException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The format of a file of records or results. */
enum FileFormat {
  CSV(".csv"),
  TSV(".tsv"),
  JSON_LINES(".jsonl", ".ndjson");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> extensions;

  FileFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  /** Returns the format that the extension of {@code file} names, in any letter case. */
  static FileFormat fromExtension(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(format -> format.extensions.stream().anyMatch(name::endsWith))
        .findFirst()
        .orElseThrow(
            () ->
                LullException.invalid(
                    file + " has an unknown format: the extension must be .csv, .tsv or .jsonl"));
  }
}
