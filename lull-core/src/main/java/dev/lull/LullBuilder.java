package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.client.DefaultLull;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.EngineSettings;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.runtime.environment.ManualClockEnvironment;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.runtime.environment.ThreadPoolEnvironment;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Observer;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import javax.sql.DataSource;

/**
 * Configures and starts a node. Obtain one from {@link Lull#builder()}. The setters modify and
 * return this builder, which is not thread-safe.
 */
public final class LullBuilder {
  private final EngineSettings settings = new EngineSettings();
  private final List<Observer> observers = new ArrayList<>();

  private Duration stopLimit = Duration.ofSeconds(25);
  private @Nullable Path sqliteFile;
  private @Nullable DataSource dataSource;
  private @Nullable String schema;

  LullBuilder() {}

  /**
   * Uses the SQLite database in {@code file}, which is created if missing. Only one node at a time
   * can open it. Replaces any earlier database setting.
   *
   * @throws LullException if a segment of {@code file} is {@code ~}
   */
  public LullBuilder database(Path file) {
    for (Path segment : requireNonNull(file, "file")) {
      // SQLite would get a directory named ~, which is dangerous to delete in a shell.
      Preconditions.checkArgument(
          !segment.toString().equals("~"),
          "only a shell expands ~; use an absolute path instead of " + file);
    }
    this.sqliteFile = file;
    this.dataSource = null;
    return this;
  }

  /**
   * Uses PostgreSQL 12 or later, which several nodes can share. Lull never closes {@code
   * dataSource}. Replaces any earlier database setting.
   */
  public LullBuilder database(DataSource dataSource) {
    this.dataSource = requireNonNull(dataSource, "dataSource");
    this.sqliteFile = null;
    return this;
  }

  /**
   * Sets the PostgreSQL schema for Lull's tables, which is created if missing. Default: the
   * connection's schema.
   *
   * @param name 1 to 63 ASCII letters, digits and '_', not starting with a digit
   */
  public LullBuilder schema(String name) {
    Preconditions.checkArgument(
        name.matches("[A-Za-z_][A-Za-z0-9_]{0,62}"),
        "a schema's name is 1 to 63 ASCII letters, digits and '_', not \"" + name + "\"");
    this.schema = name;
    return this;
  }

  /**
   * Adds a bot.
   *
   * @throws LullException if a bot with the same name was already added
   */
  public LullBuilder bot(Bot bot) {
    Preconditions.checkArgument(
        settings.bots.putIfAbsent(bot.name(), bot) == null, "two bots are named " + bot.name());
    return this;
  }

  /**
   * Adds a step.
   *
   * @throws LullException if a step with the same name was already added
   */
  public LullBuilder step(Step<?, ?> step) {
    Preconditions.checkArgument(
        settings.steps.putIfAbsent(step.name(), step) == null,
        "two steps are named " + step.name());
    return this;
  }

  /**
   * Adds a workflow, and the steps of its tasks.
   *
   * @throws LullException if a workflow with the same name was already added
   */
  public LullBuilder workflow(Workflow workflow) {
    Preconditions.checkArgument(
        settings.workflows.putIfAbsent(workflow.name(), workflow) == null,
        "two workflows are named " + workflow.name());
    return this;
  }

  /** Keeps {@code tool} available to unfinished runs of a workflow that no longer has its task. */
  public LullBuilder tool(Tool tool) {
    settings.tools.add(requireNonNull(tool, "tool"));
    return this;
  }

  /** Like {@link #tool(Tool)}, for the destination of a task. */
  public LullBuilder destination(Destination destination) {
    settings.destinations.add(requireNonNull(destination, "destination"));
    return this;
  }

  /**
   * Adds a destination for alerts, such as account errors, permanent errors and dead letters.
   * Repeated alerts are aggregated.
   */
  public LullBuilder alert(Destination destination) {
    settings.alerts.add(requireNonNull(destination, "destination"));
    return this;
  }

  /** Limits the cost of all model calls. Every model needs a price. Default: none. */
  public LullBuilder spendLimit(SpendLimit limit) {
    settings.spendLimit = requireNonNull(limit, "limit");
    return this;
  }

  /** Adds an observer of committed events, for metrics. */
  public LullBuilder observer(Observer observer) {
    observers.add(requireNonNull(observer, "observer"));
    return this;
  }

  /**
   * Sets how long an unresponsive node keeps its work before another takes over. At least 1 s.
   * Default 10 s.
   */
  public LullBuilder lease(Duration lease) {
    settings.lease = Preconditions.checkMinDuration("lease", lease, Duration.ofSeconds(1));
    return this;
  }

  /**
   * Sets how long finished work is stored, and so how long its ids are deduplicated. At least 1 s.
   * Default 30 days.
   */
  public LullBuilder retention(Duration retention) {
    settings.retention =
        Preconditions.checkMinDuration("retention", retention, Duration.ofSeconds(1));
    return this;
  }

  /** Sets how long {@link Lull#close()} waits for open calls. May be zero. Default 25 s. */
  public LullBuilder stopLimit(Duration timeout) {
    this.stopLimit = Preconditions.checkMinDuration("stop_limit", timeout, Duration.ZERO);
    return this;
  }

  /**
   * Validates the bots and steps without opening the database.
   *
   * @throws LullException if their settings are invalid or inconsistent
   */
  public void check() {
    compileConfig();
  }

  /**
   * Validates the settings, opens and migrates the database, and starts the node.
   *
   * @throws LullException {@code INVALID} if a setting is invalid, or {@code UNAVAILABLE} if the
   *     database cannot be opened
   */
  public Lull start() {
    return start(this::openDatabase, database -> new ThreadPoolEnvironment(database::getTimeMs));
  }

  /** Like {@link #start()}, on a manual clock. The database defaults to in-memory SQLite. */
  public TestLull startForTest() {
    ManualClockEnvironment clock = new ManualClockEnvironment(TestLull.START);
    Supplier<Database> opener =
        sqliteFile == null && dataSource == null ? Database::openInMemory : this::openDatabase;
    DefaultLull lull = start(opener, database -> clock);
    clock.skipIdlePolls(lull.getEngine()::findIdleEndTime);
    return new TestLull(lull, clock);
  }

  private DefaultLull start(
      Supplier<Database> opener, Function<Database, RuntimeEnvironment> environmentFactory) {
    EngineConfig config = compileConfig();
    SplittableRandom random = new SplittableRandom(new SecureRandom().nextLong());
    try {
      Database database = opener.get();
      return new DefaultLull(
          config,
          LullBuilder::compileConfig,
          database,
          environmentFactory.apply(database),
          random,
          observers,
          stopLimit);
    } catch (StoreException e) {
      throw new LullException(LullException.Kind.UNAVAILABLE, String.valueOf(e.getMessage()));
    }
  }

  private EngineConfig compileConfig() {
    return new EngineConfig(settings);
  }

  private Database openDatabase() {
    if (dataSource != null) {
      return Database.openPostgres(dataSource, schema, settings.lease);
    }
    Preconditions.checkArgument(
        schema == null,
        "schema \"" + schema + "\" requires PostgreSQL, but the database is SQLite");
    if (sqliteFile == null) {
      throw LullException.invalid("Lull needs a database: expected a Path or a DataSource");
    }
    return Database.openSqlite(sqliteFile);
  }
}
