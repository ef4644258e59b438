package dev.lull.server.batch.backfill;

import dev.lull.LullException;
import dev.lull.internal.util.Preconditions;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** A CSV or JSON Lines file of records. */
public final class InputFile {
  private final Path path;
  private final FileFormat format;
  private final Charset charset;
  private final String subjectField;

  /** Takes the format from the extension of {@code path}. */
  public InputFile(Path path, Charset charset, String subjectField) {
    // A pipe could not be read twice.
    Preconditions.checkArgument(
        Files.isRegularFile(path), path + " does not exist, or is not a regular file");
    Preconditions.checkArgument(!subjectField.isBlank(), "--subject is empty");
    this.path = path;
    this.format = FileFormat.fromExtension(path);
    this.charset = charset;
    this.subjectField = subjectField;
  }

  Path getPath() {
    return path;
  }

  /**
   * Counts the valid and invalid records. It reads the whole file, so a wrong encoding or header is
   * found before any record is submitted.
   */
  public long countRecords(Consumer<String> noticeListener) {
    return readRecords(noticeListener, record -> {});
  }

  void forEachRecord(Consumer<InputRecord> consumer) {
    readRecords(notice -> {}, consumer);
  }

  private long readRecords(Consumer<String> noticeListener, Consumer<InputRecord> consumer) {
    try (Reader text = Files.newBufferedReader(path, charset)) {
      LineReader lines = new LineReader(text);
      RecordReader reader =
          format == FileFormat.JSON_LINES
              ? new JsonLinesReader(lines, subjectField)
              : new CsvReader(lines, subjectField, noticeListener);
      long recordCount = 0;
      for (Optional<InputRecord> record = reader.readRecord();
          record.isPresent();
          record = reader.readRecord()) {
        consumer.accept(record.get());
        recordCount++;
      }
      Preconditions.checkArgument(recordCount > 0, path + " has no records");
      return recordCount;
    } catch (UncheckedIOException e) {
      throw newReadError(e.getCause());
    } catch (IOException e) {
      throw newReadError(e);
    }
  }

  private LullException newReadError(@Nullable IOException cause) {
    return LullException.invalid(
        cause instanceof CharacterCodingException
            ? path
                + " is not valid "
                + charset
                + "; pass its --encoding, such as windows-1252 or UTF-16"
            : "cannot read " + path + ": " + cause);
  }
}
