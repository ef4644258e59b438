package dev.lull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.Page;
import dev.lull.view.ToolCall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/**
 * The tool calls of all bots and steps. Thread-safe.
 *
 * <p>Futures fail with {@code NOT_FOUND} for an unknown id, and with {@code CONFLICT} if the call's
 * status does not allow the decision. Repeating a decision changes nothing, and succeeds.
 */
public interface ToolCalls {
  /**
   * Lists calls, newest first. Filters: {@code bot} or {@code step}, and {@code since}.
   *
   * @param status the status to select, or null for all
   */
  CompletableFuture<Page<ToolCall>> list(@Nullable ToolCall.Status status, Query query);

  /** Reads a call. */
  CompletableFuture<ToolCall> get(String id);

  /**
   * Reads up to {@link Limits#TOOL_CALL_IDS} calls, in the order of {@code ids}. Skips those that
   * are no longer stored.
   */
  CompletableFuture<List<ToolCall>> getAll(List<String> ids);

  /**
   * Approves a call, with exactly the arguments that it shows. Fails with {@code CONFLICT} if the
   * conversation is at another version, or while the tool has an unknown call there.
   *
   * @param version the {@link ToolCall#version()} that the reviewer saw. Required for a bot's call,
   *     and ignored for a run's.
   * @param by recorded as {@link ToolCall#reviewedBy()}
   */
  CompletableFuture<ToolCall> approve(String id, @Nullable Long version, @Nullable String by);

  /** Rejects a call that awaits approval. The model is told the {@code reason}. */
  CompletableFuture<ToolCall> reject(String id, @Nullable String reason, @Nullable String by);

  /**
   * Settles an {@code UNKNOWN} call, and closes its dead letter.
   *
   * @param status {@code SUCCEEDED} if the write took place, or {@code FAILED} if it did not
   * @param result the result or error that the model is told, or null
   */
  CompletableFuture<ToolCall> resolve(
      String id, ToolCall.Status status, @Nullable JsonNode result, @Nullable String by);
}
