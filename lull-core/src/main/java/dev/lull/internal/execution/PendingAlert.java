package dev.lull.internal.execution;

import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import java.util.List;

/**
 * An alert that has not been added to its topic. It is committed with its cause, so a crash cannot
 * lose it. It contains ids and error codes, never user text, since erasure does not apply to
 * alerts.
 */
public final class PendingAlert {
  /** The rows are under the key that raised the alert. */
  public static final Table<PendingAlert> TABLE =
      Table.ofDocuments(
          "lull_pending_alerts",
          PendingAlert.class,
          List.of(Column.ofNumber("kept_since", alert -> alert.submittedAt)));

  private String topic = "";
  private String text = "";
  private long submittedAt;

  static PendingAlert of(String topic, String text) {
    PendingAlert alert = new PendingAlert();
    alert.topic = topic;
    alert.text = text;
    return alert;
  }

  /** Alerts with the same topic are summarized together. */
  public String getTopic() {
    return topic;
  }

  public String getText() {
    return text;
  }

  /** Stores the alert as row {@code rowNumber}, and submits it to its topic after the commit. */
  public void submit(CommandContext context, long rowNumber) {
    submittedAt = context.getTimeMs();
    context.getRecords().put(TABLE, rowNumber, this);
    context.getActions().getAlerts().put(RowId.of(context.getKey(), rowNumber), this);
  }
}
