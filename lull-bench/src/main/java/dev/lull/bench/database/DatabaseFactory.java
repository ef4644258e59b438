package dev.lull.bench.database;

import dev.lull.fixtures.Postgres;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Creates databases. The PostgreSQL cluster starts on first use and stops when the JVM exits. */
public final class DatabaseFactory {
  /** Default durability. Checkpoints are deferred, so that none slows a single variant. */
  private static final String[] POSTGRES_SETTINGS = {
    "shared_buffers=1GB", "max_wal_size=12GB", "checkpoint_timeout=1h"
  };

  private @Nullable Postgres cluster;

  public PostgresDatabase createPostgres() {
    if (cluster == null) {
      cluster = Postgres.startCluster(POSTGRES_SETTINGS);
      Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    }
    return new PostgresDatabase(cluster);
  }

  public BenchmarkDatabase createSqlite() {
    return new SqliteDatabase();
  }

  /** Runs {@code action} on a new PostgreSQL database and then on a new SQLite database. */
  public void forEachDatabase(Consumer<BenchmarkDatabase> action) {
    for (Supplier<BenchmarkDatabase> factory :
        List.<Supplier<BenchmarkDatabase>>of(this::createPostgres, this::createSqlite)) {
      try (BenchmarkDatabase database = factory.get()) {
        action.accept(database);
      }
    }
  }
}
