package dev.lull.server.config;

import dev.lull.LullBuilder;
import java.nio.file.Path;

/** SQLite settings. The engine opens and closes the file. */
final class SqliteConfig implements DatabaseConfig {
  private final Path file;

  SqliteConfig(Path file) {
    this.file = file;
  }

  @Override
  public AutoCloseable connect(LullBuilder engine) {
    engine.database(file);
    return () -> {};
  }

  @Override
  public String toString() {
    return "SQLite " + file;
  }
}
