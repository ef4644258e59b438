package dev.lull.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.execution.command.UpdateSharedStateCommand;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.SharedStateRecord;
import dev.lull.spi.SharedState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** The {@link SharedState} of one key. */
final class DefaultSharedState implements SharedState {
  private final EntityKey key;
  private final RequestExecutor requests;
  private final RowReader rowReader;

  DefaultSharedState(EntityKey key, RequestExecutor requests, RowReader rowReader) {
    this.key = key;
    this.requests = requests;
    this.rowReader = rowReader;
  }

  @Override
  public CompletableFuture<ObjectNode> get() {
    return requests.read(
        () ->
            SharedStateRecord.getValue(
                rowReader
                    .find(SharedStateRecord.TABLE, RowId.of(key, RowId.SINGLETON_ROW))
                    .orElse(null),
                requests.getTimeMs()));
  }

  /** Allowed during shutdown, since a send in flight may need it. */
  @Override
  public CompletableFuture<ObjectNode> update(
      Duration timeToLive, UnaryOperator<ObjectNode> change) {
    return requests.commitEvenIfStopping(
        () -> new UpdateSharedStateCommand(key, timeToLive, change));
  }
}
