package dev.lull.server.faults;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.fixtures.Postgres;
import dev.lull.server.Server;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests several nodes that share one PostgreSQL database. */
class SharedDatabaseTest extends AbstractFaultTest {
  private String database;

  @BeforeEach
  void configurePostgres() {
    database = usePostgres(Postgres.getSharedCluster());
  }

  @Test
  void notifiesCallersAndStreamsOfWorkCompletedOnAnotherNode() {
    environment.startHeldWork(environment.createClient(environment.startServer()));
    NodeClient other = environment.createClient(environment.startServer());
    // The wait exceeds the test timeout, so only a cross-node notification can end it in time.
    Future<NodeResponse> caller =
        AsyncSupport.supplyInNewThread(() -> other.submitRun("held", Duration.ofMinutes(10)));

    try (Stream<String> events = other.streamEvents("held")) {
      Future<Boolean> reply =
          AsyncSupport.supplyInNewThread(() -> events.anyMatch("event: REPLY"::equals));
      AsyncSupport.sleep(Duration.ofMillis(300)); // Let the request reach the node.
      assertThat(caller).isNotDone();
      environment.stubServers.releaseModel();
      assertThat(AsyncSupport.awaitResult(reply)).isTrue();
    }

    assertThat(AsyncSupport.awaitResult(caller))
        .returns(200, NodeResponse::getStatus)
        .matches(NodeResponse::isDuplicate);
    environment.assertInvariantsHold();
    assertThat(environment.history.getCallCount()).isEqualTo(2);
  }

  @Test
  void migratesOnceWhenNodesStartConcurrently() throws SQLException {
    List<Future<Server>> starting =
        Stream.generate(() -> AsyncSupport.supplyInNewThread(environment::startServer))
            .limit(4)
            .collect(toList());

    for (Future<Server> node : starting) {
      assertThat(
              environment
                  .createClient(AsyncSupport.awaitResult(node))
                  .submitRun("ticket", AsyncSupport.TIMEOUT)
                  .getStatus())
          .isEqualTo(200);
    }

    assertThat(environment.history.getCallCount()).isOne();
    try (Connection connection =
            DriverManager.getConnection(Postgres.getSharedCluster().getJdbcUrl(database));
        Statement statement = connection.createStatement();
        ResultSet writers =
            statement.executeQuery("SELECT count(DISTINCT xmin::text) FROM lull_format")) {
      writers.next();
      assertThat(writers.getInt(1)).as("transactions that migrated").isOne();
    }
  }
}
