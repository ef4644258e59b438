package dev.lull.simulation;

import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.run.RunState;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes stored rows undecodable for a time, until an operator repairs them. */
final class RowCorruption {
  private static final List<Table<?>> TABLES =
      List.of(ConversationState.TABLE, EventRecord.TABLE, RunState.TABLE);

  private final SimulationContext context;
  private final Map<RowId, Table<?>> corruptRows = new HashMap<>();

  RowCorruption(SimulationContext context) {
    this.context = context;
  }

  void corruptRandomRow(MemoryStore store) {
    Table<?> table = context.random.pickElement(TABLES);
    List<Row> rows = List.copyOf(store.getRows(table).listRows());
    if (rows.isEmpty()) {
      return;
    }
    RowId id = context.random.pickElement(rows).getId();
    int durationMs = context.random.nextInt(500, 15_000);
    corruptRows.put(id, table);
    context.history.corruptionTimes.putIfAbsent(id.getKey().toString(), context.getTimeMs());
    context.trace.addLine(
        "store",
        () ->
            "corrupts a row of "
                + id.getKey()
                + " in "
                + table.getName()
                + " for "
                + durationMs
                + " ms");
    context.scheduleTask(durationMs, () -> corruptRows.remove(id));
  }

  /** Returns {@code row} as a node reads it. A corrupt document lacks its last character. */
  Row applyCorruption(Table<?> table, Row row) {
    if (corruptRows.get(row.getId()) != table) {
      return row;
    }
    Object[] values =
        IntStream.rangeClosed(0, row.getLastColumnIndex()).mapToObj(row::getValue).toArray();
    String document = row.getText(row.getLastColumnIndex());
    values[row.getLastColumnIndex()] = document.substring(0, document.length() - 1);
    return new Row(row.getId(), values);
  }
}
