package dev.lull;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.PgBouncer;
import dev.lull.fixtures.Postgres;
import dev.lull.internal.jdbc.postgres.PostgresDialect;
import dev.lull.spi.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** An application's own {@code DataSource}, with default settings, behind a real PgBouncer. */
class TransactionPoolerTest {
  private static final int CONVERSATION_COUNT = 20;

  private final Postgres cluster = Postgres.getSharedCluster();
  private final String database = cluster.createDatabase();
  @TempDir Path directory;

  @Test
  void answersEveryMessageBehindTransactionPooler() throws Exception {
    try (PgBouncer pooler = new PgBouncer(cluster, directory, PgBouncer.IGNORE_FLOAT_DIGITS);
        HikariDataSource pool = createPool(pooler.getJdbcUrl(database))) {
      openTwoServerConnections(pooler.getJdbcUrl(database));

      assertEveryMessageIsAnswered(pool);

      assertThat(countNamedStatements(pool)).isZero();
    }
  }

  @Test
  void keepsNamedStatementsOnDirectConnection() throws SQLException {
    try (HikariDataSource pool = createPool(cluster.getJdbcUrl(database))) {
      assertEveryMessageIsAnswered(pool);

      assertThat(countNamedStatements(pool)).isPositive();
    }
  }

  @Test
  void keepsExplicitPrepareThresholdBehindSessionPooler() throws Exception {
    try (PgBouncer pooler =
            new PgBouncer(
                cluster, directory, PgBouncer.IGNORE_FLOAT_DIGITS, "pool_mode = session");
        HikariDataSource pool = createPool(pooler.getJdbcUrl(database) + "&prepareThreshold=3")) {
      assertEveryMessageIsAnswered(pool);

      assertThat(countNamedStatements(pool)).isPositive();
    }
  }

  @Test
  void reportsPoolerSettingWhenStartupParameterIsRejected() throws IOException {
    try (PgBouncer pooler = new PgBouncer(cluster, directory)) {
      PGSimpleDataSource dataSource = new PGSimpleDataSource();
      dataSource.setUrl(pooler.getJdbcUrl(database));

      assertThatThrownBy(Lull.builder().database(dataSource)::startForTest)
          .hasMessageContainingAll("extra_float_digits", "ignore_startup_parameters");
    }
  }

  private static HikariDataSource createPool(String jdbcUrl) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(jdbcUrl);
    pool.setMaximumPoolSize(1);
    return pool;
  }

  private static void openTwoServerConnections(String jdbcUrl) throws SQLException {
    try (Connection first = DriverManager.getConnection(jdbcUrl + "&prepareThreshold=0");
        Connection second = DriverManager.getConnection(jdbcUrl + "&prepareThreshold=0")) {
      first.createStatement().execute("BEGIN");
      second.createStatement().execute("SELECT 1");
      first.createStatement().execute("COMMIT");
    }
  }

  private static void assertEveryMessageIsAnswered(DataSource dataSource) {
    RecordingDestination destination = new RecordingDestination("inbox");
    Model model = Model.async("model", request -> completedFuture(Answer.of("Hello")));
    Bot bot =
        Bot.named("support")
            .model(model)
            .window(Duration.ZERO)
            .channel(destination.getDestination());
    List<String> messageIds = new ArrayList<>();
    try (TestLull node =
        Lull.builder().database(dataSource).schema("lull").bot(bot).startForTest()) {
      for (int i = 0; i < CONVERSATION_COUNT; i++) {
        messageIds.add("m" + i);
        assertThat(node.lull().conversation("support", "c" + i).post(Message.of("m" + i, "Hi")))
            .isCompleted();
        assertThat(node.lull().conversations(Query.all()).join().items()).hasSize(i + 1);
      }
    }
    assertThat(destination.getCoveredMessageIds()).isEqualTo(messageIds);
  }

  private static int countNamedStatements(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM pg_prepared_statements")) {
      rows.next();
      return rows.getInt(1);
    }
  }

  @Test
  void opensNoNotificationChannelBehindPooler() throws Exception {
    try (PgBouncer pooler = new PgBouncer(cluster, directory, PgBouncer.IGNORE_FLOAT_DIGITS);
        HikariDataSource pool = createPool(pooler.getJdbcUrl(database))) {
      pool.setMaximumPoolSize(2);
      assertThat(
              new PostgresDialect(pool, null, Duration.ofSeconds(10))
                  .openNotificationChannel("drafts"))
          .isEmpty();
    }
  }
}
