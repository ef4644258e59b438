package dev.lull.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.spi.ToolRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;

/** A fake tool whose attempts stay open until the test completes them. Thread-safe. */
public final class HeldTool {
  private final List<HeldToolCall> calls = new CopyOnWriteArrayList<>();
  private final Tool tool;

  private HeldTool(String name) {
    this.tool = Tool.async(name, this::recordAttempt);
  }

  /** Creates a fake tool called {@code name}. It is a write that accepts any arguments. */
  public static HeldTool named(String name) {
    return new HeldTool(name);
  }

  private CompletionStage<JsonNode> recordAttempt(ToolRequest request) {
    CompletableFuture<JsonNode> result = new CompletableFuture<>();
    calls.add(new HeldToolCall(request, result));
    return result;
  }

  /** Returns the tool to add to a bot or step. Copies made by its setters are also recorded. */
  public Tool tool() {
    return tool;
  }

  /** Returns a snapshot of all attempts, oldest first. A retry is another element. */
  public List<HeldToolCall> calls() {
    return List.copyOf(calls);
  }

  /**
   * Returns the most recent attempt.
   *
   * @throws IllegalStateException if the tool has not been called
   */
  public HeldToolCall lastCall() {
    if (calls.isEmpty()) {
      throw new IllegalStateException(
          "tool "
              + tool.name()
              + " has not been called; Lull.toolCalls() shows whether a call is queued, invalid or awaits approval");
    }
    return calls.get(calls.size() - 1);
  }
}
