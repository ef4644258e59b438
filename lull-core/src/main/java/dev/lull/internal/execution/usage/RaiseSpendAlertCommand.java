package dev.lull.internal.execution.usage;

import com.google.auto.value.AutoValue;
import dev.lull.Json;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.SharedStateRecord;
import java.time.Instant;

/**
 * Raises the alert for one threshold of a limit, unless any node has done so in the period. A
 * shared state records that. The result is whether it was raised.
 */
@AutoValue
public abstract class RaiseSpendAlertCommand implements Command<Boolean> {
  /** Creates the command for {@code percent} of {@code limit}, in the period of {@code now}. */
  public static RaiseSpendAlertCommand of(ScopedLimit limit, int percent, long now) {
    return new AutoValue_RaiseSpendAlertCommand(
        limit, percent, limit.getLimit().period().getEnd(Instant.ofEpochMilli(now)));
  }

  abstract ScopedLimit getLimit();

  abstract int getPercent();

  public abstract Instant getPeriodEnd();

  private String getTopic() {
    return getPercent() + "% of " + getLimit() + " is spent";
  }

  private String getDetails() {
    return getPercent() < 100
        ? "the period ends at " + getPeriodEnd()
        : "no model call starts until " + getPeriodEnd() + ", unless the limit is raised";
  }

  /** The text of the alert. */
  public final String getText() {
    return getTopic() + ": " + getDetails();
  }

  @Override
  public final EntityKey getKey() {
    return EntityKey.of(
        EntityKey.Kind.SHARED_STATE, "spend alert", getTopic() + " " + getPeriodEnd());
  }

  @Override
  public final Boolean execute(CommandContext context) {
    RecordAccessor records = context.getRecords();
    if (records.exists(SharedStateRecord.TABLE, RowId.SINGLETON_ROW)) {
      return false;
    }
    records.put(
        SharedStateRecord.TABLE,
        RowId.SINGLETON_ROW,
        SharedStateRecord.of(Json.object(), getPeriodEnd().toEpochMilli()));
    context.raiseAlert(getTopic(), getDetails());
    return true;
  }
}
