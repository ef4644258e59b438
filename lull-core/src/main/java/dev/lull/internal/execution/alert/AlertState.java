package dev.lull.internal.execution.alert;

import dev.lull.internal.execution.delivery.Outbox;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import java.util.List;

/** One topic's recent alerts. The row exists only while there are any. */
@StoredDocument
final class AlertState {
  static final Table<AlertState> TABLE =
      Table.ofDocuments("lull_alerts", AlertState.class, List.of());

  /** Before this time, further alerts are only counted. */
  long suppressedUntil;

  int pendingCount;
  String latestText = "";
  Outbox outbox = new Outbox();
}
