package dev.lull;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.fixtures.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;

class PostgresStoredStateTest extends AbstractStoredStateTest {
  private final HikariDataSource pool =
      Postgres.getSharedCluster().createPool(Postgres.getSharedCluster().createDatabase(), 4);

  @Override
  LullBuilder createBuilder() {
    return Lull.builder().database(pool);
  }

  @Override
  Connection connect() throws SQLException {
    return pool.getConnection();
  }

  @AfterEach
  @Override
  void stopLull() {
    super.stopLull();
    pool.close();
  }
}
