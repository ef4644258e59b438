package dev.lull.server.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lull.Model;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;
import java.util.concurrent.CompletableFuture;

/** Stub models, each with one fixed behaviour. */
final class StubModels {
  private StubModels() {}

  static Model createSucceeding(String name, Answer answer) {
    return Model.async(name, request -> completedFuture(answer));
  }

  static Model createFailing() {
    return Model.async(
        "failing", request -> failedFuture(new ModelException(Outcome.PERMANENT, "too long")));
  }

  static Model createHanging() {
    return Model.async("hanging", request -> new CompletableFuture<>());
  }
}
