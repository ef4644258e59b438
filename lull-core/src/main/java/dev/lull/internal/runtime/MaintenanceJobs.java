package dev.lull.internal.runtime;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.PendingAlert;
import dev.lull.internal.execution.StateMachineRegistry;
import dev.lull.internal.execution.StateMachineType;
import dev.lull.internal.execution.alert.ResubmitAlertCommand;
import dev.lull.internal.execution.command.DeleteExpiredToolCallCommand;
import dev.lull.internal.execution.command.DeleteRowCommand;
import dev.lull.internal.execution.command.RecheckQuarantineCommand;
import dev.lull.internal.execution.tool.ToolCallRecord;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.ErasureMarker;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's background jobs: retention, alert recovery, purging and quarantine checks. */
final class MaintenanceJobs {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceJobs.class);

  /** Small enough not to delay other commands. */
  private static final int BATCH_SIZE = 200;

  /** One purge serves any number of erasures, and can be slow. */
  private static final int PURGE_BATCH_SIZE = 10_000;

  private static final long MAX_RETENTION_INTERVAL_MS = 60_000;
  private static final long PURGE_INTERVAL_MS = 20_000;

  private final Supplier<EngineConfig> currentConfig;
  private final Store store;
  private final RuntimeEnvironment environment;
  private final CommandProcessor commands;
  private final List<MaintenanceJob> jobs = new ArrayList<>();

  /** For each table that a job reads, the age at which a row is due. */
  private final Map<Table<?>, Long> dueAgesMs =
      new HashMap<>(Map.of(ErasureMarker.TABLE, 0L, QuarantineRecord.TABLE, 0L));

  MaintenanceJobs(
      Supplier<EngineConfig> currentConfig,
      StateMachineRegistry stateMachines,
      Store store,
      RuntimeEnvironment environment,
      CommandProcessor commands,
      QuarantineMonitor quarantine) {
    this.currentConfig = currentConfig;
    EngineConfig config = currentConfig.get();
    this.store = store;
    this.environment = environment;
    this.commands = commands;
    long retentionMs = config.getRetentionMs();
    long intervalMs = Math.min(retentionMs / 4, MAX_RETENTION_INTERVAL_MS);
    for (StateMachineType type : stateMachines.getTypes()) {
      type.getExpiryCommands()
          .forEach((table, createCommand) -> addJob(table, retentionMs, intervalMs, createCommand));
    }
    addJob(
        DeadLetterRecord.TABLE,
        retentionMs,
        intervalMs,
        row -> new DeleteRowCommand<>(DeadLetterRecord.TABLE, row));
    addJob(ToolCallRecord.TABLE, retentionMs, intervalMs, DeleteExpiredToolCallCommand::new);
    addJob(
        SharedStateRecord.TABLE,
        0,
        intervalMs,
        row -> new DeleteRowCommand<>(SharedStateRecord.TABLE, row, SharedStateRecord::hasExpired));
    // The node of a pending alert that is older than a lease has crashed.
    addJob(
        PendingAlert.TABLE,
        config.getLeaseMs(),
        config.getLeaseMs() / 2,
        ResubmitAlertCommand::new);
    jobs.add(
        new MaintenanceJob(
            environment,
            commands,
            PURGE_INTERVAL_MS,
            PURGE_BATCH_SIZE,
            this::purgeErasures,
            row -> new DeleteRowCommand<>(ErasureMarker.TABLE, row)));
    jobs.add(
        new MaintenanceJob(
            environment,
            commands,
            QuarantineMonitor.CHECK_INTERVAL_MS,
            Integer.MAX_VALUE,
            quarantine::readRows,
            row -> new RecheckQuarantineCommand(row.getKey())));
  }

  private void addJob(
      Table<?> table,
      long dueAgeMs,
      long intervalMs,
      Function<RowId, Command<Done>> createCommand) {
    // The rows of quarantined keys would stay the oldest, and fill every batch. Their alerts are
    // still due.
    Table<?> excludedKeys = table == PendingAlert.TABLE ? null : QuarantineRecord.TABLE;
    Supplier<List<RowId>> findRows =
        () ->
            table == PendingAlert.TABLE
                    && currentConfig.get().getAlerts().getDestinations().isEmpty()
                ? List.of()
                : store.findExpiredRows(
                    table, environment.getTimeMs() - dueAgeMs, BATCH_SIZE, excludedKeys);
    jobs.add(
        new MaintenanceJob(environment, commands, intervalMs, BATCH_SIZE, findRows, createCommand));
    dueAgesMs.put(table, dueAgeMs);
  }

  /** Returns the markers to delete. They outlive their purge, so a crash in between repeats it. */
  private List<RowId> purgeErasures() {
    List<RowId> markers =
        store.findExpiredRows(ErasureMarker.TABLE, Long.MAX_VALUE, PURGE_BATCH_SIZE, null);
    try {
      if (!markers.isEmpty()) {
        store.purgeDeletedData();
      }
      return markers;
    } catch (StoreException e) {
      LOG.warn("Erased text is still in the database's files: {}", e.getMessage());
      return List.of();
    }
  }

  void start() {
    jobs.forEach(MaintenanceJob::start);
  }

  void stop() {
    jobs.forEach(MaintenanceJob::stop);
  }

  /** The earliest time at which a job will find a row. Blocks. */
  long findNextDueTime() {
    return dueAgesMs.entrySet().stream()
        .flatMapToLong(
            due ->
                store.findMinimum(due.getKey(), "kept_since").stream()
                    .map(time -> time + due.getValue()))
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
