package dev.lull.internal.client;

import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.jdbc.query.ListQuery;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.util.Exceptions;
import dev.lull.view.BulkCloseResult;
import dev.lull.view.BulkCloseResult.Skipped;
import dev.lull.view.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import javax.annotation.Nullable;

/** Applies a command to many rows, in chunks, so that it does not starve other callers. */
final class BulkCommands {
  private static final int CHUNK_SIZE = 250;

  private BulkCommands() {}

  /** Reads the ids of all matching rows, newest first. Blocks. */
  static List<String> listIds(
      ListQuery<?> listQuery,
      PublicId.Kind kind,
      @Nullable String flow,
      String status,
      Query query) {
    List<String> ids = new ArrayList<>();
    String cursor = null;
    do {
      Page<RowId> page =
          listQuery.readIds(flow, List.of(status), query.limit(Limits.PAGE_ITEMS).after(cursor));
      page.items()
          .forEach(row -> ids.add(new PublicId(kind, row.getKey(), row.getRowNumber()).toString()));
      cursor = page.next();
    } while (cursor != null);
    return ids;
  }

  /** Skips and reports each id whose command is rejected as a conflict or as not found. */
  static CompletableFuture<BulkCloseResult> commitAll(
      List<String> ids, Function<String, CompletableFuture<?>> commit) {
    List<Skipped> skipped = new ArrayList<>();
    CompletableFuture<Void> completion = CompletableFuture.completedFuture(null);
    for (int startIndex = 0; startIndex < ids.size(); startIndex += CHUNK_SIZE) {
      List<String> chunk = ids.subList(startIndex, Math.min(ids.size(), startIndex + CHUNK_SIZE));
      completion = completion.thenCompose(previous -> commitChunk(chunk, commit, skipped));
    }
    return completion.thenApply(last -> BulkCloseResult.of(ids.size() - skipped.size(), skipped));
  }

  /** Submits all commands at once. The engine applies those of one key in submission order. */
  private static CompletableFuture<Void> commitChunk(
      List<String> ids, Function<String, CompletableFuture<?>> commit, List<Skipped> skipped) {
    CompletableFuture<Void> completion = CompletableFuture.completedFuture(null);
    for (String id : ids) {
      CompletableFuture<Optional<Skipped>> result =
          commit
              .apply(id)
              .handle((value, failure) -> Optional.ofNullable(failure).map(e -> toSkipped(id, e)));
      completion =
          completion.thenAcceptBoth(result, (previous, entry) -> entry.ifPresent(skipped::add));
    }
    return completion;
  }

  /** Rethrows a {@code failure} that is not specific to this id, such as an outage. */
  private static Skipped toSkipped(String id, Throwable failure) {
    Throwable cause = Exceptions.unwrapCause(failure);
    LullException.Kind kind =
        cause instanceof LullException ? ((LullException) cause).kind() : null;
    if (kind == LullException.Kind.CONFLICT || kind == LullException.Kind.NOT_FOUND) {
      return Skipped.of(id, String.valueOf(cause.getMessage()));
    }
    throw new CompletionException(cause);
  }
}
