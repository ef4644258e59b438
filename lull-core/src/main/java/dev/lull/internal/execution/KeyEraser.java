package dev.lull.internal.execution;

import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.execution.tool.ToolCallRecord;
import dev.lull.internal.storage.ErasureMarker;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.internal.storage.Table;
import java.util.List;

/** Erases a conversation or subject. */
public final class KeyEraser {
  private static final List<Table<?>> COMMON_TABLES =
      List.of(
          Outbox.PENDING_TABLE,
          DeadLetterRecord.TABLE,
          ToolCallRecord.TABLE,
          SharedStateRecord.TABLE,
          QuarantineRecord.TABLE);

  private KeyEraser() {}

  /** Deletes the rows and timers of the command's key, without decoding a document. */
  public static void erase(CommandContext context) {
    RecordAccessor records = context.getRecords();
    context.getStateMachines().getType(context.getKey()).getTables().forEach(records::clear);
    COMMON_TABLES.forEach(records::clear);
    TimerSet.deleteAll(context);
    records.put(ErasureMarker.TABLE, context.nextRandomId(), context.getTimeMs());
  }
}
