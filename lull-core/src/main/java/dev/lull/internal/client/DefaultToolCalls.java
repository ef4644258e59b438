package dev.lull.internal.client;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.ToolCalls;
import dev.lull.internal.conversation.ConversationState;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.command.ReviewToolCallCommand;
import dev.lull.internal.execution.tool.ToolCallRecord;
import dev.lull.internal.execution.tool.ToolReview;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.query.ListQuery;
import dev.lull.internal.jdbc.query.RowDecoder;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Page;
import dev.lull.view.ToolCall;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.annotation.Nullable;

/** {@link ToolCalls} on a node. */
final class DefaultToolCalls implements ToolCalls {
  private static final List<String> ALL_STATUSES =
      Arrays.stream(ToolCall.Status.values()).map(ToolCall.Status::name).collect(toList());

  private final RequestExecutor requests;
  private final RowReader rowReader;
  private final ListQuery<ToolCallRecord> listQuery;

  DefaultToolCalls(RequestExecutor requests, Database database, RowDecoder decoder) {
    this.requests = requests;
    this.rowReader = new RowReader(database, decoder);
    this.listQuery = new ListQuery<>(database, ToolCallRecord.TABLE, decoder);
  }

  @Override
  public CompletableFuture<Page<ToolCall>> list(@Nullable ToolCall.Status status, Query query) {
    List<String> statuses = status == null ? ALL_STATUSES : List.of(status.name());
    return requests.read(
        () ->
            RequestExecutor.mapPage(
                listQuery.readPage(
                    RequestExecutor.getFlowFilter(query, "tool calls"), statuses, query),
                createViewLoader()));
  }

  @Override
  public CompletableFuture<ToolCall> get(String id) {
    return requests.read(
        () ->
            find(id)
                .map(createViewLoader())
                .orElseThrow(() -> LullException.notFound("tool call " + id)));
  }

  @Override
  public CompletableFuture<List<ToolCall>> getAll(List<String> ids) {
    return requests.read(
        () -> {
          Preconditions.checkMaxSize("ids", ids.size(), Limits.TOOL_CALL_IDS, "items");
          return ids.stream()
              .flatMap(id -> find(id).stream())
              .map(createViewLoader())
              .collect(toList());
        });
  }

  private Optional<ToolCallRecord> find(String id) {
    return rowReader.find(ToolCallRecord.TABLE, PublicId.parse(PublicId.Kind.TOOL, id).getRowId());
  }

  /** The function blocks, and reads each conversation's version once. */
  private Function<ToolCallRecord, ToolCall> createViewLoader() {
    Map<EntityKey, Optional<Long>> versions = new HashMap<>();
    return call ->
        call.toView(
            versions.computeIfAbsent(call.getId().getKey(), this::readVersion).orElse(null));
  }

  /** Empty also for a conversation that cannot be decoded, which must not fail a list. */
  private Optional<Long> readVersion(EntityKey key) {
    return key.getKind() == EntityKey.Kind.CONVERSATION
        ? rowReader.read(ConversationState.TABLE, RowQuery.byId(key, RowId.SINGLETON_ROW)).stream()
            .findFirst()
            .map(state -> state.toSummary().version())
        : Optional.empty();
  }

  @Override
  public CompletableFuture<ToolCall> approve(
      String id, @Nullable Long version, @Nullable String by) {
    return commit(id, review -> review.approve(version, by));
  }

  @Override
  public CompletableFuture<ToolCall> reject(
      String id, @Nullable String reason, @Nullable String by) {
    return commit(id, review -> review.reject(reason, by));
  }

  @Override
  public CompletableFuture<ToolCall> resolve(
      String id, ToolCall.Status status, @Nullable JsonNode result, @Nullable String by) {
    JsonNode copy = JsonNodes.copyNullable(result);
    return commit(id, review -> review.resolve(status, copy, by));
  }

  private CompletableFuture<ToolCall> commit(String id, Consumer<ToolReview> decision) {
    return requests.commit(
        () -> new ReviewToolCallCommand(PublicId.parse(PublicId.Kind.TOOL, id), decision));
  }
}
