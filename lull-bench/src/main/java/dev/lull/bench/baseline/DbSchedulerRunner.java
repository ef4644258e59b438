package dev.lull.bench.baseline;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.lull.bench.database.PostgresDatabase;
import dev.lull.bench.harness.Polling;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A db-scheduler instance with one task type, its connection pool and its intake executor. */
final class DbSchedulerRunner implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** After a full poll, the next poll starts when only this fraction of its tasks remains. */
  private static final double REFILL_FRACTION = 0.2;

  /** The planner settings that Lull uses. New tables have no statistics and appear empty. */
  private static final String PLANNER_SETTINGS =
      "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off;"
          + " SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan; SET jit = off";

  private final HikariDataSource pool;
  private final ExecutorService intakeExecutor;
  private final Scheduler scheduler;
  private final JdbcHelper jdbc;

  /** {@code worker} must delete its own task, so that one statement can also store the result. */
  DbSchedulerRunner(
      PostgresDatabase database,
      BaselineOptions options,
      String taskName,
      Consumer<Execution> worker) {
    database.executeSql(JdbcHelper.loadSql("schema"));
    pool = createPool(database, options);
    jdbc = new JdbcHelper(pool);
    intakeExecutor = Executors.newFixedThreadPool(options.getIntakeThreads());
    Task<byte[]> task =
        Tasks.custom(taskName, byte[].class)
            .execute(
                (instance, context) -> {
                  worker.accept(context.getExecution());
                  return (outcome, operations) -> {};
                });
    scheduler =
        Scheduler.create(pool, task)
            .schedulerName(new SchedulerName.Fixed("bench"))
            .serializer(new ByteArraySerializer())
            .threads(options.getWorkerThreads())
            .pollingInterval(POLL_INTERVAL)
            .pollUsingLockAndFetch(
                REFILL_FRACTION * options.getClaimsPerWorker(), options.getClaimsPerWorker())
            .build();
    scheduler.start();
  }

  private static HikariDataSource createPool(PostgresDatabase database, BaselineOptions options) {
    // One connection per thread, including the poller and the housekeeper, so that none blocks.
    int poolSize = options.getIntakeThreads() + options.getWorkerThreads() + 2;
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(database.getJdbcUrl());
    config.setMaximumPoolSize(poolSize);
    config.setConnectionInitSql(
        PLANNER_SETTINGS
            + "; SET commit_siblings = 2; SET commit_delay = "
            + options.getCommitDelayMicros());
    HikariDataSource pool = new HikariDataSource(config);
    Polling.waitUntil(
        "the pool is full", () -> pool.getHikariPoolMXBean().getTotalConnections() == poolSize);
    return pool;
  }

  JdbcHelper getJdbc() {
    return jdbc;
  }

  /** Executes a statement asynchronously. A small pool is faster than one thread per caller. */
  CompletableFuture<?> submitStatement(String statement, Object... parameters) {
    return CompletableFuture.runAsync(
        () -> jdbc.executeUpdate(statement, parameters), intakeExecutor);
  }

  void drain() {
    Polling.waitUntil("every task has ended", () -> scheduler.getCurrentlyExecuting().isEmpty());
  }

  @Override
  public void close() {
    intakeExecutor.shutdown();
    scheduler.stop();
    pool.close();
  }

  private static final class ByteArraySerializer implements Serializer {
    @Override
    public byte[] serialize(Object data) {
      return (byte[]) data;
    }

    @Override
    public <T> T deserialize(Class<T> type, byte[] data) {
      return type.cast(data);
    }
  }
}
