package dev.lull.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.config.StepConfig;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.tool.EarlierWrite;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** The prompt of a run or task. It shares the input, which is never mutated. */
public final class StepPrompt implements Prompt {
  private final PublicId id;
  private final StepConfig step;
  private final JsonNode input;
  private final boolean isChat;
  private final @Nullable JsonNode schema;
  private final List<EarlierWrite> earlierWrites;
  private final long sizeChars;

  /**
   * @param expandedPromptChars the size of a prompt that is much larger than {@code input}, or 0
   */
  public StepPrompt(
      PublicId id,
      StepConfig step,
      JsonNode input,
      boolean isChat,
      @Nullable JsonNode schema,
      long expandedPromptChars,
      List<EarlierWrite> earlierWrites) {
    this.id = id;
    this.step = step;
    this.input = input;
    this.isChat = isChat;
    this.schema = schema;
    this.sizeChars = JsonNodes.estimateSizeChars(input) + expandedPromptChars;
    this.earlierWrites = earlierWrites;
  }

  @Override
  public long getSizeChars() {
    long totalChars = sizeChars;
    for (EarlierWrite write : earlierWrites) {
      totalChars += write.getSizeChars();
    }
    return totalChars;
  }

  @Override
  public ModelRequest.Builder render() {
    List<ChatMessage> writes = new ArrayList<>();
    earlierWrites.forEach(write -> writes.addAll(write.render(false)));
    List<ChatMessage> messages = new ArrayList<>(step.renderPrompt(input, isChat));
    messages.addAll(writes);
    return ModelRequest.builder(id.toString())
        .input(input.deepCopy())
        .chat(isChat)
        .schema(JsonNodes.copyNullable(schema))
        .toolMessages(List.copyOf(writes))
        .messages(messages);
  }
}
