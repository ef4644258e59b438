package dev.lull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.SharedState;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Health;
import dev.lull.view.Page;
import dev.lull.view.UsageGroup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * A running Lull node. Thread-safe.
 *
 * <p>A future from this API completes only after its change is committed. If the request is
 * rejected, the future fails with a {@link LullException}. Any request can fail with {@code
 * OVERLOADED} or {@code UNAVAILABLE}, and can then be repeated with the same ids.
 */
public interface Lull extends AutoCloseable {

  /** Returns a builder for a new node. */
  static LullBuilder builder() {
    return new LullBuilder();
  }

  /**
   * Returns a handle on a conversation, without accessing the database.
   *
   * @throws LullException if {@code bot} is not configured, or {@code id} is not a {@link
   *     Limits#ID_CHARS valid id}
   */
  Conversation conversation(String bot, String id);

  /**
   * Erases a conversation, also if its bot is no longer configured. Fails with {@code NOT_FOUND} if
   * the bot is unknown and the conversation is not stored.
   */
  CompletableFuture<Void> eraseConversation(String bot, String id);

  /**
   * Lists conversations, most recently active first. Filters: {@code bot}, {@code paused} and
   * {@code search}.
   */
  CompletableFuture<Page<ConversationSummary>> conversations(Query query);

  /**
   * Permits one attempt of a turn to have side effects. A pinned turn is neither discarded nor
   * retried, and no fallback rule answers it. During a head start, the future completes only after
   * the debounce window has closed.
   *
   * <p>Fails with {@code CONFLICT} if the turn is stale, paused or on another attempt, or while an
   * earlier pinned turn of the conversation has an open dead letter.
   *
   * @param turnId the {@link dev.lull.spi.ModelRequest#id()}
   * @param attempt the {@link dev.lull.spi.ModelRequest#attempt()}
   */
  CompletableFuture<Void> pin(String turnId, int attempt);

  /**
   * Submits a run, or returns the existing run with this step, subject and version. {@code step} is
   * looked up by name, so the settings that were given to the builder apply.
   *
   * @param subject the caller's id for what the run is about, such as a ticket id
   * @param version 1 or more. A higher version supersedes the subject's unfinished run.
   * @throws LullException if {@code subject} or {@code version} is invalid, or Jackson cannot
   *     serialize {@code input}
   */
  <I, O> RunHandle<O> run(Step<I, O> step, String subject, long version, I input);

  /** Like {@link #run(Step, String, long, Object)}, for a workflow. */
  RunHandle<JsonNode> run(Workflow workflow, String subject, long version, Object input);

  /** Returns the API that submits, reads, lists and reviews runs as JSON. */
  Runs runs();

  /** Returns the API that lists, approves and resolves tool calls. */
  ToolCalls toolCalls();

  /** Returns the API that lists, redrives and discards dead letters. */
  DeadLetters deadLetters();

  /**
   * Reads the calls, tokens and cost of all nodes, ordered by time, flow, step and model. Fails
   * with {@code TOO_LARGE} above {@link UsageQuery#MAX_GROUPS} groups.
   */
  CompletableFuture<List<UsageGroup>> usage(UsageQuery query);

  /**
   * Reads the conversation that a turn, reply, tool call or dead letter {@code id} belongs to.
   * Fails with {@code NOT_FOUND} if that conversation is not stored.
   */
  CompletableFuture<ConversationSummary> findConversationById(String id);

  /**
   * Acquires or renews a lock that one node at a time may hold, for example to poll a chat service.
   * Completes with whether this node holds it for the next {@code leaseDuration}.
   */
  CompletableFuture<Boolean> tryAcquireLock(String name, Duration leaseDuration);

  /**
   * Returns the state called {@code name}, which all nodes share.
   *
   * @throws LullException if {@code name} is not a {@link Limits#ID_CHARS valid id}
   */
  SharedState sharedState(String name);

  /**
   * Completes with the reason if the node stops working permanently, because a newer Lull has
   * migrated its database. The application should then {@link #close} it.
   */
  CompletionStage<String> failure();

  /**
   * Replaces this node's bots, steps, workflows, tools and destinations with those of {@code
   * configuration}, without rejecting a request or interrupting a call. Its database, observers and
   * stop limit are ignored.
   *
   * @throws LullException if a setting is invalid, or its lease or retention differs. Nothing is
   *     changed then.
   */
  void reload(LullBuilder configuration);

  /** Returns this node's current health, without accessing the database. */
  Health health();

  /**
   * Rejects new work, waits up to the {@link LullBuilder#stopLimit stop limit} for open calls, and
   * releases this node's leases. Blocks. Idempotent.
   */
  @Override
  void close();
}
