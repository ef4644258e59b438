package dev.lull.internal.client;

import dev.lull.DeadLetters;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.EventRange;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.command.CloseDeadLetterCommand;
import dev.lull.internal.execution.command.CloseDeadLetterCommand.Action;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.query.ListQuery;
import dev.lull.internal.jdbc.query.RowDecoder;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.BulkCloseResult;
import dev.lull.view.DeadLetter;
import dev.lull.view.Page;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/** {@link DeadLetters} on a node. */
final class DefaultDeadLetters implements DeadLetters {
  private static final List<String> OPEN = List.of(DeadLetter.Status.OPEN.name());

  private final RequestExecutor requests;
  private final RowReader rowReader;
  private final ListQuery<DeadLetterRecord> listQuery;

  DefaultDeadLetters(RequestExecutor requests, Database database, RowDecoder decoder) {
    this.requests = requests;
    this.rowReader = new RowReader(database, decoder);
    this.listQuery =
        new ListQuery<>(
            database, DeadLetterRecord.TABLE, decoder, DefaultDeadLetters::getReferencedChars);
  }

  private static long getReferencedChars(DeadLetterRecord deadLetter) {
    EventRange messages = deadLetter.getMessages();
    return messages == null ? 0 : messages.getChars();
  }

  /** Reads the input, if the dead letter only refers to it. Blocks. */
  private DeadLetter loadView(DeadLetterRecord deadLetter) {
    return deadLetter.toView(
        range ->
            JsonCodec.toTree(
                new EventReader(rowReader, deadLetter.getId().getKey()).readMessages(range)));
  }

  private CompletableFuture<DeadLetterRecord> commitClose(
      String id, Action action, @Nullable String by) {
    return requests.commit(
        () -> new CloseDeadLetterCommand(PublicId.parse(PublicId.Kind.LETTER, id), action, by));
  }

  private CompletableFuture<DeadLetter> close(String id, Action action, @Nullable String by) {
    return commitClose(id, action, by)
        .thenCompose(
            deadLetter ->
                deadLetter.getMessages() == null
                    ? CompletableFuture.completedFuture(loadView(deadLetter))
                    : requests.read(() -> loadView(deadLetter)));
  }

  private static @Nullable String getOwnerFilter(Query query) {
    return RequestExecutor.getFlowFilter(query, "dead letters");
  }

  @Override
  public CompletableFuture<Page<DeadLetter>> list(Query query) {
    return requests.read(
        () ->
            RequestExecutor.mapPage(
                listQuery.readPage(getOwnerFilter(query), OPEN, query), this::loadView));
  }

  @Override
  public CompletableFuture<DeadLetter> get(String id) {
    return requests.read(
        () ->
            loadView(
                rowReader
                    .find(
                        DeadLetterRecord.TABLE, PublicId.parse(PublicId.Kind.LETTER, id).getRowId())
                    .orElseThrow(() -> LullException.notFound("dead letter " + id))));
  }

  @Override
  public CompletableFuture<DeadLetter> redrive(String id, @Nullable String by) {
    return close(id, Action.REDRIVE, by);
  }

  @Override
  public CompletableFuture<DeadLetter> discard(String id, @Nullable String by) {
    return close(id, Action.DISCARD, by);
  }

  @Override
  public CompletableFuture<Integer> redriveAll(Query query, @Nullable String by) {
    // All ids are read first, so that work which fails again is not redriven twice.
    return requests
        .read(() -> listIdsOldestFirst(query))
        .thenCompose(ids -> redriveAll(ids, by))
        .thenApply(BulkCloseResult::closedCount);
  }

  @Override
  public CompletableFuture<BulkCloseResult> redriveAll(List<String> ids, @Nullable String by) {
    return closeAll(List.copyOf(ids), Action.BULK_REDRIVE, by);
  }

  @Override
  public CompletableFuture<BulkCloseResult> discardAll(List<String> ids, @Nullable String by) {
    return closeAll(List.copyOf(ids), Action.BULK_DISCARD, by);
  }

  private List<String> listIdsOldestFirst(Query query) {
    List<String> ids =
        BulkCommands.listIds(
            listQuery,
            PublicId.Kind.LETTER,
            getOwnerFilter(query),
            DeadLetter.Status.OPEN.name(),
            query);
    Collections.reverse(ids);
    return ids;
  }

  private CompletableFuture<BulkCloseResult> closeAll(
      List<String> ids, Action action, @Nullable String by) {
    return BulkCommands.commitAll(ids, id -> commitClose(id, action, by));
  }
}
