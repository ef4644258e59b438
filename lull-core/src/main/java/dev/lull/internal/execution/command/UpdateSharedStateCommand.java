package dev.lull.internal.execution.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.SharedState;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** Applies a function to a key's shared state. */
public final class UpdateSharedStateCommand implements Command<ObjectNode> {
  private final EntityKey key;
  private final long timeToLiveMs;
  private final UnaryOperator<ObjectNode> change;

  public UpdateSharedStateCommand(
      EntityKey key, Duration timeToLive, UnaryOperator<ObjectNode> change) {
    this.key = key;
    this.timeToLiveMs = Preconditions.checkPositive("timeToLive", timeToLive).toMillis();
    this.change = change;
  }

  @Override
  public EntityKey getKey() {
    return key;
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(SharedStateRecord.TABLE, RowQuery.byId(key, RowId.SINGLETON_ROW));
  }

  @Override
  public ObjectNode execute(CommandContext context) {
    ObjectNode value = change.apply(context.getSharedState());
    Preconditions.checkMaxSize(
        "the shared state", value.toString().length(), SharedState.MAX_CHARS, "characters");
    if (value.isEmpty()) {
      context.getRecords().delete(SharedStateRecord.TABLE, RowId.SINGLETON_ROW);
    } else {
      context
          .getRecords()
          .put(
              SharedStateRecord.TABLE,
              RowId.SINGLETON_ROW,
              SharedStateRecord.of(value, context.getTimeMs() + timeToLiveMs));
    }
    return value;
  }
}
