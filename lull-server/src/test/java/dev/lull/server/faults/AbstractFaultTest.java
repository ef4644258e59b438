package dev.lull.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.fixtures.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Creates a {@link TestEnvironment} for each test. The default database is SQLite. */
abstract class AbstractFaultTest {
  TestEnvironment environment;

  @BeforeEach
  final void createEnvironment(@TempDir Path directory) throws IOException {
    environment = new TestEnvironment(directory);
  }

  @AfterEach
  final void closeEnvironment() {
    environment.close();
  }

  /** Configures an empty PostgreSQL database and returns its name. */
  final String usePostgres(Postgres postgres) {
    String database = postgres.createDatabase();
    environment.setVariable("DATABASE", postgres.getUrl(database));
    return database;
  }

  /** Configures an empty PostgreSQL database behind a {@link DatabaseProxy}. */
  final DatabaseProxy useProxiedPostgres() throws IOException {
    Postgres postgres = Postgres.getSharedCluster();
    DatabaseProxy proxy = environment.closeAfterTest(new DatabaseProxy(postgres.getPort()));
    String directUrl = postgres.getUrl(postgres.createDatabase());
    String proxiedUrl = directUrl.replace(":" + postgres.getPort(), ":" + proxy.getPort());
    // Lull must detect an unresponsive database itself: an application's pool may have no timeout.
    environment.setVariable("DATABASE", proxiedUrl + "?socketTimeout=0");
    return proxy;
  }

  static void assertUnavailable(NodeResponse response) {
    assertThat(response).matches(NodeResponse::isRetryable).returns(503, NodeResponse::getStatus);
  }
}
