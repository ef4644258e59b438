package dev.lull;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends AbstractStoreTest {
  @TempDir Path directory;

  private Path getDatabaseFile() {
    return directory.resolve("new directory é/what? 100%.db");
  }

  @Override
  LullBuilder createBuilder() {
    return Lull.builder().database(getDatabaseFile());
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + getDatabaseFile().toUri().toASCIIString());
  }

  @Test
  void rejectsOpenFileThroughSymbolicLink() throws IOException {
    startLull(createBuilder());
    Path link = Files.createSymbolicLink(directory.resolve("link.db"), getDatabaseFile());

    assertThatThrownBy(Lull.builder().database(link)::start).hasMessageContaining("has it open");
  }

  @Test
  void purgesErasedTextWithinOneMinuteOfCrashRecovery() throws IOException {
    Bot bot =
        Bot.named("support")
            .model(primary.model())
            .window(parseDuration("1h"))
            .maxWait(parseDuration("1h"));
    startLull(createBuilder().bot(bot));
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      int id = random.nextInt(40);
      String marker = id % 2 == 0 ? "ERASED-TEXT " : "KEPT-TEXT ";
      String text = marker.repeat(1 + random.nextInt(i % 20 == 0 ? 1000 : 50));
      getCompleted(lull.conversation("support", "c" + id).post(Message.of("m" + i, text)));
    }
    for (int id = 0; id < 40; id += 2) {
      getCompleted(lull.conversation("support", "c" + id).erase());
    }
    Path copy = Files.copy(getDatabaseFile(), directory.resolve("crashed.db"));
    Path walCopy = Files.copy(Path.of(getDatabaseFile() + "-wal"), Path.of(copy + "-wal"));
    assertThat(Files.readString(walCopy, ISO_8859_1)).contains("ERASED-TEXT");
    clock.close();

    startLull(Lull.builder().database(copy).bot(bot));
    advanceClock("1m");

    String bytes = Files.readString(copy, ISO_8859_1) + Files.readString(walCopy, ISO_8859_1);
    assertThat(bytes.indexOf("ERASED-TEXT")).isNegative();
    assertThat(bytes.indexOf("KEPT-TEXT")).isPositive();
  }

  @Test
  void rejectsNonDatabaseFileWithoutModifyingIt() throws IOException {
    Path textFile = Files.writeString(directory.resolve("notes.txt"), "my notes\n".repeat(100));

    assertThatThrownBy(Lull.builder().database(textFile)::start)
        .hasMessageContainingAll("notes.txt", "not a database");
    assertThat(textFile).hasContent("my notes\n".repeat(100));
  }
}
