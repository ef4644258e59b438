package dev.lull.testing;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Outcome;
import java.util.concurrent.CompletableFuture;

/**
 * One call to a {@link HeldModel}. The test may complete it at any time, even after a timeout or
 * cancellation. Only the first completion has an effect. Thread-safe.
 */
public final class HeldCall {
  private final ModelRequest request;
  private final CompletableFuture<Answer> result;

  HeldCall(ModelRequest request, CompletableFuture<Answer> result) {
    this.request = request;
    this.result = result;
  }

  /** Returns the request that Lull sent. */
  public ModelRequest request() {
    return request;
  }

  /** Returns whether Lull has cancelled the call. */
  public boolean isCancelled() {
    return request.cancelled().toCompletableFuture().isDone();
  }

  /** Completes the call with a text answer. */
  public void answer(String text) {
    answer(Answer.of(text));
  }

  /** Answers with JSON, silence or a pause. */
  public void answer(Answer answer) {
    result.complete(answer);
  }

  /**
   * Answers with a request for the tool {@code name}. As with a real model, Lull parses and
   * validates {@code argumentsJson}, so it may be malformed.
   */
  public void callTool(String name, String argumentsJson) {
    answer(Answer.callTool(name, TextNode.valueOf(argumentsJson)));
  }

  /** Fails the call with a {@link ModelException} that has {@code outcome}. */
  public void fail(Outcome outcome) {
    fail(new ModelException(outcome, "failed by the test"));
  }

  /** Fails the call with {@code failure}. */
  public void fail(Exception failure) {
    result.completeExceptionally(failure);
  }
}
