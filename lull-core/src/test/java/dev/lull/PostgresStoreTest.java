package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.Postgres;
import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.storage.StoreException;
import dev.lull.view.Receipt;
import dev.lull.view.Run;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresStoreTest extends AbstractStoreTest {
  private static final AtomicInteger SCHEMA_COUNTER = new AtomicInteger();
  private static HikariDataSource pool;

  private final String schema = "Lull_" + SCHEMA_COUNTER.incrementAndGet();

  @BeforeAll
  static void openPool() {
    pool = Postgres.getSharedCluster().createPool(Postgres.getSharedCluster().createDatabase(), 6);
  }

  @AfterAll
  static void closePool() {
    if (pool != null) {
      pool.close();
    }
  }

  @Override
  LullBuilder createBuilder() {
    return Lull.builder().database(pool).schema(schema);
  }

  @Override
  Connection connect() throws SQLException {
    Connection connection = pool.getConnection();
    connection.setSchema(schema);
    return connection;
  }

  @Test
  void grantsLockToOneNodeAtOnce() {
    startLull(createBuilder());
    try (TestLull otherNode = createBuilder().startForTest()) {
      assertThat(getCompleted(lull.tryAcquireLock("poll", parseDuration("10s")))).isTrue();
      assertThat(getCompleted(otherNode.lull().tryAcquireLock("poll", parseDuration("10s"))))
          .isFalse();
      otherNode.advance(parseDuration("10s"));
      assertThat(getCompleted(otherNode.lull().tryAcquireLock("poll", parseDuration("10s"))))
          .isTrue();
      assertThat(getCompleted(lull.tryAcquireLock("poll", parseDuration("10s")))).isFalse();
    }
    assertThat(getCompleted(lull.tryAcquireLock("poll", parseDuration("10s"))))
        .as("lock acquired after its holder has stopped")
        .isTrue();
  }

  @Test
  void readsWritesOfOtherNodeToCachedConversation() {
    Bot bot = Bot.named("support").model(primary.model()).channel(destination.getDestination());
    startLull(createBuilder().bot(bot));
    try (Lull otherNode = createBuilder().bot(bot).startForTest().lull()) {
      List<Long> versions = new ArrayList<>();
      for (Lull node : List.of(lull, lull, otherNode, lull, otherNode, otherNode, lull)) {
        versions.add(
            getCompleted(node.conversation("support", "c").post(Message.of("hi"))).version());
      }
      assertThat(versions).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
    }
  }

  @Test
  void keepsOrderOfLockedKeyWithoutDelayingOtherKeys() throws SQLException {
    startLull(createBuilder().bot(Bot.named("support").model(primary.model())));
    Conversation locked = lull.conversation("support", "locked");
    List<CompletableFuture<Receipt>> pendingReceipts = new ArrayList<>();
    try (Connection lockHolder = pool.getConnection();
        Statement statement = lockHolder.createStatement()) {
      lockHolder.setAutoCommit(false);
      statement.execute(
          "SELECT pg_advisory_xact_lock("
              + ConversationState.getKey("support", "locked").getHash()
              + ")");
      for (int i = 0; i < 8; i++) {
        pendingReceipts.add(locked.post(Message.of("hi")));
        getCompleted(lull.conversation("support", "free " + i).post(Message.of("hi")));
        advanceClock("2ms");
      }
      assertThat(pendingReceipts).noneMatch(CompletableFuture::isDone);
    }
    advanceClock("100ms");

    assertThat(pendingReceipts)
        .extracting(receipt -> getCompleted(receipt).version())
        .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
  }

  @Test
  void failsOnlyCommandThatDatabaseRejects() throws Exception {
    try (Lull threadedLull =
            createBuilder()
                .bot(Bot.named("support").model(primary.model()).window(parseDuration("1h")))
                .start();
        Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("ALTER TABLE lull_events ADD CHECK (name <> 'm50')");
      List<CompletableFuture<Receipt>> posts = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        posts.add(
            threadedLull.conversation("support", "c" + i % 7).post(Message.of("m" + i, "hi")));
      }

      assertThatThrownBy(posts.remove(50)::join).hasRootCauseInstanceOf(StoreException.class);
      assertThat(posts).noneMatch(post -> post.join().duplicate());
      assertThat(threadedLull.health().isReady()).isTrue();
    }
  }

  @Test
  void restoresConnectionSettingsBeforeRelease() throws SQLException {
    try (Connection physicalConnection = DriverManager.getConnection(pool.getJdbcUrl())) {
      Connection pooledConnection =
          createProxy(
              Connection.class,
              (self, method, args) ->
                  method.getName().equals("close")
                      ? null
                      : method.invoke(physicalConnection, args));
      DataSource nonResettingPool =
          createProxy(DataSource.class, (self, method, args) -> pooledConnection);
      Lull.builder().database(nonResettingPool).schema(schema).startForTest().close();

      ResultSet setting = physicalConnection.createStatement().executeQuery("SHOW enable_seqscan");
      setting.next();
      assertThat(setting.getString(1)).isEqualTo("on");
      assertThat(physicalConnection.getSchema()).isEqualTo("public");
      assertThat(physicalConnection.getAutoCommit()).isTrue();
      assertThat(physicalConnection.getNetworkTimeout()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=0", "preferQueryMode=simple"})
  void completesRunWithoutServerPreparedStatements(String option) {
    startLull(Lull.builder().database(createDataSource(option)).schema(schema).step(step));
    String id = submitRun("t");

    primary.lastCall().answer("ok");

    assertThat(getRun(id).status()).isEqualTo(Run.Status.SUCCEEDED);
  }

  @Test
  void rejectsForcedBinaryResultsAtStartup() {
    assertThatThrownBy(
            Lull.builder().database(createDataSource("prepareThreshold=-1"))::startForTest)
        .hasMessageContaining("Remove prepareThreshold=-1");
  }

  @ParameterizedTest
  @ValueSource(ints = {-24, 24})
  void usesDatabaseClockDespiteSkew(int hoursAhead) throws SQLException {
    executeSql("CREATE SCHEMA " + schema);
    executeSql(
        ("CREATE FUNCTION " + schema + ".clock_timestamp() RETURNS timestamptz LANGUAGE sql")
            + (" AS 'SELECT now() + make_interval(hours => " + hoursAhead + ")'"));
    DataSource skewedDataSource = createDataSource("currentSchema=" + schema + ",pg_catalog");

    try (Database database = Database.openPostgres(skewedDataSource, null, parseDuration("10s"))) {
      long expected = System.currentTimeMillis() + Duration.ofHours(hoursAhead).toMillis();
      assertThat(database.getTimeMs())
          .isCloseTo(expected, within(Duration.ofMinutes(10).toMillis()));
    }
  }

  private static DataSource createDataSource(String option) {
    String url = pool.getJdbcUrl() + "&" + option;
    return createProxy(DataSource.class, (self, method, args) -> DriverManager.getConnection(url));
  }

  private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
