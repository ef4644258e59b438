package dev.lull.internal.execution.command;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.tool.ToolReview;
import dev.lull.internal.storage.EntityKey;
import dev.lull.view.ToolCall;
import java.util.function.Consumer;

/** Applies a person's decision to a tool call, and returns the call after what follows from it. */
public final class ReviewToolCallCommand implements Command<ToolCall> {
  private final PublicId id;
  private final Consumer<ToolReview> decision;

  public ReviewToolCallCommand(PublicId id, Consumer<ToolReview> decision) {
    this.id = id;
    this.decision = decision;
  }

  @Override
  public EntityKey getKey() {
    return id.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.getStateMachines().getType(getKey()).declareReads(prefetcher, getKey(), false);
  }

  @Override
  public ToolCall execute(CommandContext context) {
    StateMachine machine = context.getStateMachines().getType(getKey()).open(context);
    ToolReview review = new ToolReview(machine.getToolJournal(), id);
    decision.accept(review);
    machine.advanceAndSave();
    return review.toView();
  }
}
