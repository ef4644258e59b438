package dev.lull.internal.runtime;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.lull.internal.execution.command.QuarantineCommand;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks the quarantined keys, for health reports. Thread-safe. */
final class QuarantineMonitor {
  static final long CHECK_INTERVAL_MS = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(QuarantineMonitor.class);
  private static final int MAX_CHECKED_KEYS = 1000;
  private static final int MAX_REPORTED_KEYS = 100;

  private final Store store;
  private final CommandProcessor commands;
  private final Set<EntityKey> keys = ConcurrentHashMap.newKeySet();

  QuarantineMonitor(Store store, CommandProcessor commands) {
    this.store = store;
    this.commands = commands;
  }

  void quarantine(QuarantineCommand command) {
    commands
        .submitInternal(command)
        .thenAccept(
            isNew -> {
              keys.add(command.getKey());
              if (isNew) {
                LOG.error("Quarantined: {}", command.getDescription());
              }
            });
  }

  /** Reads the quarantine records that any node has written. Blocks. */
  List<RowId> readRows() {
    List<RowId> rows =
        store.findExpiredRows(QuarantineRecord.TABLE, Long.MAX_VALUE, MAX_CHECKED_KEYS, null);
    Set<EntityKey> stored = rows.stream().map(RowId::getKey).collect(toSet());
    keys.retainAll(stored);
    keys.addAll(stored);
    return rows;
  }

  List<String> listKeys() {
    return keys.stream()
        .sorted()
        .limit(MAX_REPORTED_KEYS)
        .map(EntityKey::toString)
        .collect(toList());
  }
}
