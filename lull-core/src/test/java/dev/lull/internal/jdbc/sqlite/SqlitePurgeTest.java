package dev.lull.internal.jdbc.sqlite;

import static dev.lull.internal.storage.Column.Type.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.storage.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Erases seeded, interleaved rows, and searches the bytes of the file and the WAL for them. */
class SqlitePurgeTest {
  private static final Pattern MARKER = Pattern.compile("<\\d{6}>");
  private static final String CREATE_TABLE =
      "CREATE TABLE messages (key text, n text, doc text, PRIMARY KEY (key, n))";
  private static final SqlTemplate INSERT =
      new SqlTemplate("INSERT INTO messages VALUES (?1, ?2, ?3)", TEXT, TEXT, TEXT);
  private static final SqlTemplate DELETE =
      new SqlTemplate("DELETE FROM messages WHERE key = ?1", TEXT);

  private final Random random = new Random(1);
  private final List<String> liveKeys = new ArrayList<>();
  private final Set<String> erasedKeys = new HashSet<>();
  private final Map<String, Map<String, String>> expectedRows = new HashMap<>();
  private int operationCount;
  private Path file;

  @BeforeEach
  void initializePath(@TempDir Path directory) {
    file = directory.resolve("lull.db");
  }

  @ParameterizedTest
  @CsvSource({"4096, NONE", "512, INCREMENTAL", "65536, FULL"})
  void removesCopiesThatRebalancingLeft(int pageSize, String autoVacuum) throws Exception {
    executeStatements(
        "PRAGMA page_size = " + pageSize, "PRAGMA auto_vacuum = " + autoVacuum, CREATE_TABLE);
    try (Database database = Database.openSqlite(file)) {
      for (int round = 0; round < 3; round++) {
        database.write(session -> applyRandomOperations(session, 5000));
        database.purgeDeletedData();

        assertThat(findErasedKeys()).isEmpty();
      }
      assertRowsAreIntact();
    }
  }

  /** If a later SQLite fails this test, {@link SqlitePages} is no longer needed. */
  @Test
  void findsErasedRowsAfterSecureDeleteAndCheckpointAlone() throws Exception {
    executeStatements(CREATE_TABLE);
    try (Database database = Database.openSqlite(file)) {
      database.write(session -> applyRandomOperations(session, 15_000));
      executeStatements("PRAGMA wal_checkpoint(TRUNCATE)");

      assertThat(findErasedKeys()).isNotEmpty();
    }
  }

  @Test
  void removesErasedRowsWhileTransactionsContinue() throws Exception {
    // Small pages make a small file span several chunks.
    executeStatements("PRAGMA page_size = 512", CREATE_TABLE);
    try (Database database = Database.openSqlite(file)) {
      database.write(session -> applyRandomOperations(session, 15_000));
      for (int round = 0; round < 3; round++) {
        Set<String> erasedBeforePurge = Set.copyOf(erasedKeys);
        CompletableFuture<Void> purge = CompletableFuture.runAsync(database::purgeDeletedData);
        do {
          database.write(session -> applyRandomOperations(session, 50));
          database.read(
              session ->
                  session.query(
                      new SqlTemplate("SELECT 1 FROM messages LIMIT 1"),
                      JdbcSession.singleTuple(),
                      row -> 1));
        } while (!purge.isDone());
        purge.join();

        assertThat(findErasedKeys()).doesNotContainAnyElementsOf(erasedBeforePurge);
      }
      assertRowsAreIntact();
    }
  }

  @Test
  void removesRowsErasedBeforeACrash(@TempDir Path crashDirectory) throws Exception {
    executeStatements(CREATE_TABLE);
    try (Database database = Database.openSqlite(file)) {
      for (int round = 0; round < 10; round++) {
        database.write(session -> applyRandomOperations(session, 500));
      }
      for (String name : List.of("lull.db", "lull.db-wal")) {
        Files.copy(file.resolveSibling(name), crashDirectory.resolve(name));
      }
    }
    file = crashDirectory.resolve("lull.db");
    assertThat(findErasedKeys()).isNotEmpty();

    try (Database database = Database.openSqlite(file)) {
      database.purgeDeletedData();

      assertThat(findErasedKeys()).isEmpty();
      assertRowsAreIntact();
    }
  }

  @Test
  void removesRowsThatFormat1WroteWithoutSecureDelete() throws Exception {
    String dump = Files.readString(Path.of("src/test/resources/formats/1/sqlite.sql"));
    executeStatements("PRAGMA journal_mode = WAL", "BEGIN;" + dump + "COMMIT", CREATE_TABLE);
    try (Connection connection = openConnection();
        SqliteSession session = new SqliteSession(connection, released -> {})) {
      session.begin("BEGIN");
      applyRandomOperations(session, 5000);
      session.commit();
    }
    assertThat(findErasedKeys()).isNotEmpty();

    try (Database database = Database.openSqlite(file)) {
      assertThat(findErasedKeys()).isEmpty();
      database.write(session -> applyRandomOperations(session, 5000));
      database.purgeDeletedData();

      assertThat(findErasedKeys()).isEmpty();
      assertRowsAreIntact();
    }
  }

  @Test
  void failsDuringABackupAndSucceedsAfterIt() throws Exception {
    executeStatements(CREATE_TABLE);
    try (Database database = Database.openSqlite(file)) {
      database.write(session -> applyRandomOperations(session, 1000));
      try (Connection backup = openConnection();
          Statement statement = backup.createStatement()) {
        statement.execute("BEGIN");
        statement.execute("SELECT count(*) FROM messages");
        database.write(session -> applyRandomOperations(session, 1000));

        assertThatThrownBy(database::purgeDeletedData)
            .isInstanceOf(StoreException.class)
            .hasMessageContaining("such as a backup");
        database.write(session -> applyRandomOperations(session, 1000));
      }
      database.purgeDeletedData();

      assertThat(findErasedKeys()).isEmpty();
      assertRowsAreIntact();
    }
  }

  /** Inserts small and large rows under 500 or more keys, and erases a key every 12 operations. */
  private int applyRandomOperations(JdbcSession session, int count) throws SQLException {
    List<BatchUpdate> updates = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String rowNumber = String.valueOf(++operationCount);
      if (liveKeys.size() < 500 || random.nextInt(20) == 0) {
        liveKeys.add("<" + (100_000 + operationCount) + ">");
      }
      int keyIndex = random.nextInt(liveKeys.size());
      String key = liveKeys.get(keyIndex);
      if (random.nextInt(12) == 0) {
        erasedKeys.add(liveKeys.remove(keyIndex));
        expectedRows.remove(key);
        updates.add(BatchUpdate.ofTuple(DELETE, key));
      } else {
        String text = key.repeat(1 + random.nextInt(random.nextInt(20) == 0 ? 2000 : 70));
        expectedRows.computeIfAbsent(key, absent -> new HashMap<>()).put(rowNumber, text);
        updates.add(BatchUpdate.ofTuple(INSERT, key, rowNumber, text));
      }
    }
    return session.update(updates);
  }

  private Set<String> findErasedKeys() throws IOException {
    Set<String> markers = new HashSet<>();
    for (Path path : List.of(file, Path.of(file + "-wal"))) {
      if (Files.exists(path)) {
        MARKER
            .matcher(Files.readString(path, ISO_8859_1))
            .results()
            .forEach(match -> markers.add(match.group()));
      }
    }
    markers.retainAll(erasedKeys);
    return markers;
  }

  private void assertRowsAreIntact() throws SQLException {
    Map<String, Map<String, String>> actualRows = new HashMap<>();
    // A new connection has no cached pages.
    try (Connection connection = openConnection();
        SqliteSession session = new SqliteSession(connection, released -> {})) {
      assertThat(
              session.query(
                  new SqlTemplate("PRAGMA integrity_check"),
                  JdbcSession.singleTuple(),
                  row -> row.getString(1)))
          .containsExactly("ok");
      session.query(
          new SqlTemplate("SELECT key, n, doc FROM messages"),
          JdbcSession.singleTuple(),
          row ->
              actualRows
                  .computeIfAbsent(row.getString(1), absent -> new HashMap<>())
                  .put(row.getString(2), row.getString(3)));
    }
    assertThat(actualRows).isEqualTo(expectedRows);
  }

  private void executeStatements(String... statements) throws SQLException {
    try (Connection connection = openConnection();
        Statement statement = connection.createStatement()) {
      for (String text : statements) {
        statement.executeUpdate(text);
      }
    }
  }

  private Connection openConnection() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file);
  }
}
