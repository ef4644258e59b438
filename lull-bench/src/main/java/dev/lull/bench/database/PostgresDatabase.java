package dev.lull.bench.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.fixtures.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A database in the temporary PostgreSQL cluster. */
public final class PostgresDatabase implements BenchmarkDatabase {
  /** The same as the server's pool size. */
  private static final int POOL_SIZE = 8;

  private final Postgres cluster;
  private final String name;
  private final Map<Integer, HikariDataSource> pools = new HashMap<>();

  PostgresDatabase(Postgres cluster) {
    this.cluster = cluster;
    this.name = cluster.createDatabase();
  }

  public String getJdbcUrl() {
    return cluster.getJdbcUrl(name);
  }

  @Override
  public LullBuilder createLullBuilder() {
    return createNodeBuilder(0);
  }

  /** Returns a builder for one of several nodes. Each {@code nodeIndex} has its own pool. */
  public LullBuilder createNodeBuilder(int nodeIndex) {
    HikariDataSource pool =
        pools.computeIfAbsent(nodeIndex, absent -> cluster.createPool(name, POOL_SIZE));
    return Lull.builder().database(pool);
  }

  @Override
  public String getLocation() {
    return cluster.getUrl(name);
  }

  @Override
  public Connection openConnection() throws SQLException {
    return DriverManager.getConnection(getJdbcUrl());
  }

  @Override
  public String getDumpFileName() {
    return "postgres.sql";
  }

  @Override
  public String getRandomHexSql() {
    return "md5(random()::text)";
  }

  @Override
  public List<String> getBulkLoadSettings() {
    return List.of("SET temp_buffers = '256MB'", "SET work_mem = '256MB'");
  }

  @Override
  public void runMaintenance() {
    executeSql("VACUUM ANALYZE");
  }

  /** Drops only the schema: DROP DATABASE would force a checkpoint that slows the next round. */
  @Override
  public void close() {
    pools.values().forEach(HikariDataSource::close);
    executeSql("DROP SCHEMA public CASCADE");
  }

  @Override
  public String toString() {
    return "PostgreSQL";
  }
}
