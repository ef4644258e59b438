package dev.lull.internal.jdbc.migration;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.jdbc.sql.Dialect;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.storage.NewerFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Migrates a database to this version's format, in one transaction. */
public final class Migrations {
  /** The number of the last script in {@code dev/lull/migrations}. */
  private static final long LATEST_FORMAT = 11;

  /** From this format on, every batch checks the format. */
  private static final long FIRST_FENCED_FORMAT = 2;

  private static final SqlTemplate SELECT_FORMAT =
      new SqlTemplate("SELECT coalesce(max(version), 0) FROM lull_format");

  private Migrations() {}

  public static void apply(Dialect dialect) throws SQLException, IOException {
    try (JdbcSession session = dialect.beginMigration()) {
      session.executeStatement(
          "CREATE TABLE IF NOT EXISTS lull_format (version bigint PRIMARY KEY)");
      long storedFormat = readFormat(session);
      if (storedFormat > LATEST_FORMAT) {
        throw new SQLException(new NewerFormatException(storedFormat, LATEST_FORMAT).getMessage());
      }
      if (dialect.isShared()
          && storedFormat >= FIRST_FENCED_FORMAT
          && storedFormat < LATEST_FORMAT) {
        // Waits for running nodes' batches. Their next batch reads the new format, and stops.
        session.executeStatement("LOCK TABLE lull_writer_batches IN ACCESS EXCLUSIVE MODE");
      }
      for (long version = storedFormat + 1; version <= LATEST_FORMAT; version++) {
        for (String statement : loadStatements(version)) {
          session.executeStatement(statement);
        }
        for (DocumentRewrite rewrite : DocumentRewrites.getRewrites(version)) {
          rewrite.apply(session);
        }
        session.executeStatement("INSERT INTO lull_format VALUES (" + version + ")");
      }
      session.commit();
    }
  }

  public static long readFormat(JdbcSession session) throws SQLException {
    return session.query(SELECT_FORMAT, JdbcSession.singleTuple(), row -> row.getLong(1)).get(0);
  }

  public static void checkSupported(long format) {
    if (format > LATEST_FORMAT) {
      throw new NewerFormatException(format, LATEST_FORMAT);
    }
  }

  private static List<String> loadStatements(long version) throws IOException {
    String name = String.format(Locale.ROOT, "/dev/lull/migrations/%03d.sql", version);
    try (InputStream script = Migrations.class.getResourceAsStream(name)) {
      String text = new String(script.readAllBytes(), StandardCharsets.UTF_8);
      return Stream.of(text.replaceAll("(?m)^--.*$", "").split(";"))
          .filter(statement -> !statement.isBlank())
          .collect(toList());
    }
  }
}
