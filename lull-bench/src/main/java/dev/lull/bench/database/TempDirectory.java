package dev.lull.bench.database;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary directory without subdirectories, on the same disk as the PostgreSQL cluster. */
public final class TempDirectory implements AutoCloseable {
  private final Path path;

  public TempDirectory() {
    try {
      path = Files.createTempDirectory("lull-bench");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  @Override
  public void close() {
    try (Stream<Path> files = Files.list(path)) {
      files.map(Path::toFile).forEach(File::delete);
      Files.delete(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
