package dev.lull.internal.client;

import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.execution.PostCommitActions;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.query.RowDecoder;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.run.RunState;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.StoreException;
import dev.lull.view.Run;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notifies waiters of run status changes and new events. This node's changes come from its commits.
 * Other nodes' changes are found by polling, only for the rows that have a waiter here.
 */
final class ChangeNotifier {
  private static final Logger LOG = LoggerFactory.getLogger(ChangeNotifier.class);
  private static final long MIN_POLL_INTERVAL_MS = 100;

  /**
   * Polling uses at most one part in this many of a connection's time, for any number of waiters.
   */
  private static final int POLL_DUTY_DIVISOR = 20;

  private final RuntimeEnvironment environment;
  private final RowReader rowReader;
  private final boolean shared;
  private final WaiterRegistry<Run> runs;
  private final WaiterRegistry<EventNotification> events;
  private final AtomicBoolean polling = new AtomicBoolean();

  ChangeNotifier(RuntimeEnvironment environment, Database database, RowDecoder decoder) {
    this.environment = environment;
    this.rowReader = new RowReader(database, decoder);
    this.shared = database.isShared();
    this.runs = new WaiterRegistry<>(environment, this::startPolling);
    this.events = new WaiterRegistry<>(environment, this::startPolling);
  }

  /** The waiters for a run to end or to reach review. */
  WaiterRegistry<Run> getRunWaiters() {
    return runs;
  }

  /** The waiters for a conversation's new events. */
  WaiterRegistry<EventNotification> getEventWaiters() {
    return events;
  }

  void onCommit(PostCommitActions actions) {
    actions.getRunStatusChanges().forEach((row, run) -> runs.notifyWaiters(row.getKey(), run));
    actions
        .getLastEventIds()
        .forEach((key, id) -> events.notifyWaiters(key, new EventNotification(id)));
  }

  private void startPolling() {
    if (shared && polling.compareAndSet(false, true)) {
      schedulePoll(MIN_POLL_INTERVAL_MS);
    }
  }

  private void schedulePoll(long delayMs) {
    environment.schedule(delayMs, () -> environment.getDatabaseExecutor().execute(this::poll));
  }

  private void poll() {
    long startedAt = environment.getTimeMs();
    try {
      pollRuns(runs.listAwaitedRows(startedAt - MIN_POLL_INTERVAL_MS));
      pollEvents(events.listAwaitedRows(startedAt - MIN_POLL_INTERVAL_MS));
    } catch (StoreException e) {
      LOG.debug("Polling for other nodes' changes failed, and will be retried", e);
    } finally {
      continuePolling(Math.min((environment.getTimeMs() - startedAt) * POLL_DUTY_DIVISOR, 2000));
    }
  }

  private void continuePolling(long delayMs) {
    polling.set(false);
    if (!(runs.isEmpty() && events.isEmpty()) && polling.compareAndSet(false, true)) {
      schedulePoll(Math.max(MIN_POLL_INTERVAL_MS, delayMs));
    }
  }

  private void pollRuns(List<RowId> awaited) {
    if (!awaited.isEmpty()) {
      rowReader
          .findWithOtherStatus(
              RunState.TABLE, awaited, Run.Status.QUEUED.name(), Run.Status.RUNNING.name())
          .stream()
          .map(run -> RunViews.loadView(rowReader, run))
          .forEach(run -> runs.notifyWaiters(PublicId.parse(run.id()).getKey(), run));
    }
  }

  private void pollEvents(List<RowId> awaited) {
    if (!awaited.isEmpty()) {
      rowReader
          .findLastRowsAfter(EventRecord.TABLE, awaited)
          .forEach(
              last ->
                  events.notifyWaiters(last.getKey(), new EventNotification(last.getRowNumber())));
    }
  }

  CompletableFuture<Void> close() {
    return CompletableFuture.allOf(runs.close(), events.close());
  }
}
