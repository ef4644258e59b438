package dev.lull.server.auth;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lull.FlowScope;
import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.internal.util.Exceptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.annotation.Nullable;

/** Reads the flow that owns a run, turn, reply, tool call or dead letter, to check its scope. */
public final class OwnerLookup {
  private final Lull lull;

  public OwnerLookup(Lull lull) {
    this.lull = lull;
  }

  /**
   * Completes with the elements of {@code ids} that {@code scope} includes, in order. A restricted
   * scope includes no unknown id, so its token cannot distinguish that from another flow's id.
   */
  public CompletableFuture<List<String>> filterIds(FlowScope scope, List<String> ids) {
    if (!scope.isRestricted()) {
      return completedFuture(ids);
    }
    List<String> includedIds = new ArrayList<>();
    // One read at a time, which holds one large row in memory.
    CompletableFuture<Void> sequence = completedFuture(null);
    for (String id : ids) {
      sequence =
          sequence
              .thenCompose(
                  previous -> checkOwner(scope, id).exceptionally(OwnerLookup::excludeUnreadable))
              .thenAccept(
                  isIncluded -> {
                    if (isIncluded) {
                      includedIds.add(id);
                    }
                  });
    }
    return sequence.thenApply(last -> includedIds);
  }

  private CompletableFuture<Boolean> checkOwner(FlowScope scope, String id) {
    if (id.startsWith("run_")) {
      return lull.runs()
          .get(id, Duration.ZERO)
          .thenApply(run -> includesOwner(scope, null, run.step(), run.workflow()));
    }
    if (id.startsWith("tool_")) {
      return lull.toolCalls()
          .get(id)
          .thenApply(call -> includesOwner(scope, call.bot(), call.step(), call.workflow()));
    }
    if (id.startsWith("letter_")) {
      return lull.deadLetters()
          .get(id)
          .thenApply(
              letter -> includesOwner(scope, letter.bot(), letter.step(), letter.workflow()));
    }
    return lull.findConversationById(id).thenApply(summary -> scope.includesBot(summary.bot()));
  }

  private static boolean includesOwner(
      FlowScope scope, @Nullable String bot, @Nullable String step, @Nullable String workflow) {
    if (workflow != null) {
      return scope.includesWorkflow(workflow);
    }
    return bot != null ? scope.includesBot(bot) : step != null && scope.includesStep(step);
  }

  /** A missing or quarantined row has no known owner. Rethrows any other {@code failure}. */
  private static boolean excludeUnreadable(Throwable failure) {
    Throwable cause = Exceptions.unwrapCause(failure);
    LullException.Kind kind =
        cause instanceof LullException ? ((LullException) cause).kind() : null;
    if (kind == LullException.Kind.NOT_FOUND || kind == LullException.Kind.CONFLICT) {
      return false;
    }
    throw new CompletionException(cause);
  }
}
