package dev.lull.server.batch.backfill;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.Preconditions;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/**
 * A file of results. It is written under a temporary name until {@link #commit()}, so an
 * interrupted import leaves earlier results intact.
 */
public final class OutputFile implements AutoCloseable {
  /** A spreadsheet also evaluates full-width operators, and may skip leading blanks. */
  private static final Pattern FORMULA_START =
      Pattern.compile("[\\t\\r\\n]|[\\p{Z}\\p{C}]*+[=+\\-@＝＋－＠]");

  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

  private final Path path;
  private final Path temporaryPath;
  private final FileFormat format;
  private final Writer writer;

  /**
   * Creates the temporary file. The format is that of the extension of {@code path}.
   *
   * @throws LullException if {@code path} is the file of {@code input}, or cannot be written
   */
  public OutputFile(Path path, InputFile input) {
    this.path = path;
    this.format = FileFormat.fromExtension(path);
    this.temporaryPath = path.resolveSibling(".lull-import-" + UUID.randomUUID() + ".tmp");
    try {
      if (Files.exists(path)) {
        Preconditions.checkArgument(
            !Files.isSameFile(path, input.getPath()), "--output " + path + " is the input file");
        Preconditions.checkArgument(
            Files.isRegularFile(path), "--output " + path + " is not a regular file");
      }
      Preconditions.checkArgument(
          Files.isDirectory(temporaryPath.toAbsolutePath().getParent()),
          "the directory of --output " + path + " does not exist");
      this.writer =
          new BufferedWriter(
              new OutputStreamWriter(
                  Files.newOutputStream(temporaryPath, StandardOpenOption.CREATE_NEW), UTF_8));
      temporaryPath.toFile().deleteOnExit();
      if (format != FileFormat.JSON_LINES) {
        writeRow("subject", "status", "source", "output", "reason");
      }
    } catch (IOException e) {
      throw newWriteError(e);
    }
  }

  public void writeResult(RecordResult result) {
    JsonNode output = result.getOutput();
    try {
      if (format == FileFormat.JSON_LINES) {
        writer.write(JsonCodec.toTree(result) + "\n");
      } else {
        String outputText =
            output == null ? "" : output.isTextual() ? output.textValue() : output.toString();
        writeRow(
            result.getSubject(),
            result.getStatus(),
            Objects.requireNonNullElse(result.getSource(), ""),
            outputText,
            Objects.requireNonNullElse(result.getReason(), ""));
      }
    } catch (IOException e) {
      throw newWriteError(e);
    }
  }

  private void writeRow(String... cells) throws IOException {
    CSVFormat dialect = format == FileFormat.CSV ? CSVFormat.RFC4180 : CSVFormat.TDF;
    dialect.printRecord(writer, Stream.of(cells).map(OutputFile::escapeFormula).toArray());
  }

  private static String escapeFormula(String cell) {
    boolean isFormula =
        FORMULA_START.matcher(cell).lookingAt() && !NEGATIVE_NUMBER.matcher(cell).matches();
    return isFormula ? "'" + cell : cell;
  }

  /** Replaces the file with the results written. */
  public void commit() {
    try {
      writer.close();
      Files.move(temporaryPath, path, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw newWriteError(e);
    }
  }

  /** Discards the results, unless they were committed. */
  @Override
  public void close() {
    try (writer) {
      Files.deleteIfExists(temporaryPath);
    } catch (IOException e) {
      throw newWriteError(e);
    }
  }

  private LullException newWriteError(IOException cause) {
    return LullException.invalid("cannot write " + path + ": " + cause);
  }
}
