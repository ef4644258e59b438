package dev.lull.internal.client;

import static java.util.stream.Collectors.toList;

import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.Done;
import dev.lull.internal.runtime.Engine;
import dev.lull.internal.runtime.draft.DraftHub;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.util.Exceptions;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Page;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Executes callers' requests: commands on the engine, and queries on the database. */
final class RequestExecutor {

  private final Engine engine;
  private final RuntimeEnvironment environment;
  private final Set<CompletableFuture<?>> openReads = ConcurrentHashMap.newKeySet();

  RequestExecutor(Engine engine, RuntimeEnvironment environment) {
    this.engine = engine;
    this.environment = environment;
    engine.setOutageListener(this::failOpenReads);
  }

  /** Otherwise each read that is already queued would wait for its own timeout. */
  private void failOpenReads(String reason) {
    openReads.forEach(read -> read.completeExceptionally(newUnavailableError(reason)));
  }

  /** Converts a synchronously thrown {@link LullException} to a failed future. */
  static <T> CompletableFuture<T> catchAsFailedFuture(Supplier<CompletableFuture<T>> request) {
    try {
      return request.get();
    } catch (LullException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  DraftHub getDrafts() {
    return engine.getDrafts();
  }

  long getTimeMs() {
    return environment.getTimeMs();
  }

  /** Commits new work, unless the node is stopping. */
  <R> CompletableFuture<R> commit(Supplier<Command<R>> command) {
    if (engine.isStopping()) {
      return CompletableFuture.failedFuture(newUnavailableError("Lull is stopping"));
    }
    return commitEvenIfStopping(command);
  }

  /** Commits a command that a call in flight needs in order to finish. */
  <R> CompletableFuture<R> commitEvenIfStopping(Supplier<Command<R>> command) {
    return catchAsFailedFuture(() -> engine.getCommands().submit(command.get()));
  }

  /** Runs {@code query} on a thread that may block on the database. */
  <T> CompletableFuture<T> read(Supplier<T> query) {
    Optional<String> outage = engine.getOutage();
    if (outage.isPresent()) {
      return CompletableFuture.failedFuture(newUnavailableError(outage.get()));
    }
    try {
      CompletableFuture<T> read =
          CompletableFuture.supplyAsync(query, environment.getReadExecutor());
      openReads.add(read);
      engine
          .getOutage()
          .ifPresent(this::failOpenReads); // An outage may have started since the first check.
      read.whenComplete((result, failure) -> openReads.remove(read));
      return read.handleAsync(RequestExecutor::translateFailure, environment.getCallbackExecutor());
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          engine.isStopping()
              ? newUnavailableError("Lull has stopped")
              : new LullException(LullException.Kind.OVERLOADED, "the read queue is full"));
    }
  }

  private static <T> T translateFailure(T result, @Nullable Throwable failure) {
    if (failure == null) {
      return result;
    }
    Throwable cause = Exceptions.unwrapCause(failure);
    throw cause instanceof StoreException
        ? newUnavailableError("the database is unavailable: " + cause.getMessage())
        : new CompletionException(cause);
  }

  static LullException newUnavailableError(String reason) {
    return new LullException(LullException.Kind.UNAVAILABLE, reason);
  }

  static CompletableFuture<Void> discardResult(CompletableFuture<Done> result) {
    return result.thenAccept(ignored -> {});
  }

  static <A, B> Page<B> mapPage(Page<A> page, Function<A, B> toView) {
    return Page.of(page.items().stream().map(toView).collect(toList()), page.next());
  }

  /** Returns the {@code flow} column's value for a bot or step, or null if {@code name} is null. */
  static @Nullable String formatFlowFilter(ResourceName.Kind kind, @Nullable String name) {
    return name == null ? null : ResourceName.of(kind, name).toString();
  }

  /** Returns the {@code flow} filter of a list of {@code items} that both bots and steps have. */
  static @Nullable String getFlowFilter(Query query, String items) {
    Preconditions.checkArgument(query.search() == null, "search is not supported for " + items);
    String runOwner = getRunOwnerFilter(query);
    Preconditions.checkArgument(
        query.bot() == null || runOwner == null,
        "bot cannot be set together with step or workflow");
    return runOwner != null ? runOwner : formatFlowFilter(ResourceName.Kind.BOT, query.bot());
  }

  /** Returns the {@code flow} filter of the step or workflow in {@code query}, or null. */
  static @Nullable String getRunOwnerFilter(Query query) {
    Preconditions.checkArgument(
        query.step() == null || query.workflow() == null, "step and workflow cannot both be set");
    return query.step() != null
        ? formatFlowFilter(ResourceName.Kind.STEP, query.step())
        : formatFlowFilter(ResourceName.Kind.WORKFLOW, query.workflow());
  }
}
