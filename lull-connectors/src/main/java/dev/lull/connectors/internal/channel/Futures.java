package dev.lull.connectors.internal.channel;

import dev.lull.LullException;
import dev.lull.internal.util.Exceptions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** Combinators for futures that Java 11 does not provide. */
public final class Futures {
  private Futures() {}

  /** Calls {@code operation}, and returns a failed future if it throws. */
  public static <T> CompletableFuture<T> callSafely(
      Supplier<? extends CompletionStage<T>> operation) {
    return CompletableFuture.completedFuture(operation).thenCompose(Supplier::get);
  }

  /** If {@code operation} fails, continues with {@code fallback}, given the unwrapped cause. */
  public static <T> CompletionStage<T> recoverWith(
      CompletionStage<T> operation, Function<Throwable, CompletionStage<T>> fallback) {
    return operation
        .handle(
            (result, failure) ->
                failure == null ? operation : fallback.apply(Exceptions.unwrapCause(failure)))
        .thenCompose(next -> next);
  }

  /** Maps a {@code NOT_FOUND} failure of {@code lookup} to an empty result. */
  public static <T> CompletionStage<Optional<T>> findOptional(CompletionStage<T> lookup) {
    return recoverWith(
        lookup.thenApply(Optional::of),
        failure ->
            hasKind(failure, LullException.Kind.NOT_FOUND)
                ? CompletableFuture.completedFuture(Optional.empty())
                : CompletableFuture.failedFuture(failure));
  }

  /** Returns whether the cause of {@code failure} is a {@link LullException} of {@code kind}. */
  public static boolean hasKind(Throwable failure, LullException.Kind kind) {
    Throwable cause = Exceptions.unwrapCause(failure);
    return cause instanceof LullException && ((LullException) cause).kind() == kind;
  }
}
