package dev.lull.testing;

import dev.lull.Model;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;

/** A fake model whose calls stay open until the test completes them. Thread-safe. */
public final class HeldModel {
  private final List<HeldCall> calls = new CopyOnWriteArrayList<>();
  private final Model model;

  private HeldModel(String name) {
    this.model = Model.async(name, this::recordCall);
  }

  /** Creates a fake model called {@code name}. */
  public static HeldModel named(String name) {
    return new HeldModel(name);
  }

  private CompletionStage<Answer> recordCall(ModelRequest request) {
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    calls.add(new HeldCall(request, answer));
    return answer;
  }

  /** Returns the model to add to a bot or step. */
  public Model model() {
    return model;
  }

  /** Returns a snapshot of all calls, oldest first. */
  public List<HeldCall> calls() {
    return List.copyOf(calls);
  }

  /**
   * Returns the most recent call.
   *
   * @throws IllegalStateException if the model has not been called
   */
  public HeldCall lastCall() {
    if (calls.isEmpty()) {
      throw new IllegalStateException(
          "model " + model.name() + " has not been called; advance the clock past the window");
    }
    return calls.get(calls.size() - 1);
  }
}
