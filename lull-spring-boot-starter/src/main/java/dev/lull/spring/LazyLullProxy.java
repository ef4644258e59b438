package dev.lull.spring;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.DeadLetters;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.RunHandle;
import dev.lull.Runs;
import dev.lull.Step;
import dev.lull.ToolCalls;
import dev.lull.UsageQuery;
import dev.lull.Workflow;
import dev.lull.spi.SharedState;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Health;
import dev.lull.view.Page;
import dev.lull.view.UsageGroup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.springframework.lang.Nullable;

/**
 * The injected {@link Lull} bean. It exists before the node starts and delegates every call to it.
 */
final class LazyLullProxy implements Lull {
  private static final String NOT_STARTED_MESSAGE = "Lull has not started";

  private volatile @Nullable Lull delegate;

  synchronized void start(Supplier<Lull> nodeFactory) {
    // During a restart, calls must wait for the new node instead of reaching the stopped one.
    delegate = null;
    delegate = nodeFactory.get();
  }

  @Override
  public Conversation conversation(String bot, String id) {
    return getDelegate().conversation(bot, id);
  }

  @Override
  public CompletableFuture<Page<ConversationSummary>> conversations(Query query) {
    return getDelegate().conversations(query);
  }

  @Override
  public CompletableFuture<Void> pin(String turnId, int attempt) {
    return getDelegate().pin(turnId, attempt);
  }

  @Override
  public <I, O> RunHandle<O> run(Step<I, O> step, String subject, long version, I input) {
    return getDelegate().run(step, subject, version, input);
  }

  @Override
  public RunHandle<JsonNode> run(Workflow workflow, String subject, long version, Object input) {
    return getDelegate().run(workflow, subject, version, input);
  }

  @Override
  public Runs runs() {
    return getDelegate().runs();
  }

  @Override
  public void reload(LullBuilder configuration) {
    getDelegate().reload(configuration);
  }

  @Override
  public CompletableFuture<List<UsageGroup>> usage(UsageQuery query) {
    return getDelegate().usage(query);
  }

  @Override
  public ToolCalls toolCalls() {
    return getDelegate().toolCalls();
  }

  @Override
  public DeadLetters deadLetters() {
    return getDelegate().deadLetters();
  }

  @Override
  public CompletableFuture<ConversationSummary> findConversationById(String id) {
    return getDelegate().findConversationById(id);
  }

  @Override
  public CompletableFuture<Boolean> tryAcquireLock(String duty, Duration term) {
    return getDelegate().tryAcquireLock(duty, term);
  }

  @Override
  public CompletableFuture<Void> eraseConversation(String bot, String id) {
    return getDelegate().eraseConversation(bot, id);
  }

  @Override
  public SharedState sharedState(String name) {
    return getDelegate().sharedState(name);
  }

  @Override
  public CompletionStage<String> failure() {
    return getDelegate().failure();
  }

  @Override
  public Health health() {
    Lull started = delegate;
    return started == null
        ? Health.of(NOT_STARTED_MESSAGE, 0, List.of(), List.of(), List.of())
        : started.health();
  }

  @Override
  public void close() {
    Lull started = delegate;
    if (started != null) {
      started.close();
    }
  }

  private Lull getDelegate() {
    Lull started = delegate;
    return started == null ? awaitDelegate() : started;
  }

  /** A node resumes stored work immediately, so a bot can call before {@link #start} returns. */
  private synchronized Lull awaitDelegate() {
    Lull started = delegate;
    if (started == null) {
      throw new LullException(
          LullException.Kind.UNAVAILABLE,
          NOT_STARTED_MESSAGE
              + ": it starts after all beans are initialized. Call it from an ApplicationRunner or later,"
              + " not from a constructor or @PostConstruct");
    }
    return started;
  }
}
