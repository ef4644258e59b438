package dev.lull.internal.runtime.extension;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.LullException;
import dev.lull.internal.config.JsonBinding;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/** Marks a tool whose code blocks, so that the engine gives each attempt a thread. */
public final class BlockingToolAdapter<A> implements ToolHandler {
  private final Class<A> argumentsType;
  private final ToolHandler.Blocking<A> delegate;

  public BlockingToolAdapter(Class<A> argumentsType, ToolHandler.Blocking<A> delegate) {
    this.argumentsType = argumentsType;
    this.delegate = delegate;
  }

  @Override
  public CompletionStage<JsonNode> call(ToolRequest request) {
    A arguments;
    try {
      arguments = JsonBinding.fromJson(request.arguments(), argumentsType);
    } catch (LullException e) {
      throw new ToolException("the arguments are " + e.getMessage());
    }
    return InterruptibleTask.run(
        () -> toJson(delegate.call(arguments, request)), request.cancelled());
  }

  private static JsonNode toJson(@Nullable Object result) {
    return result == null ? NullNode.getInstance() : JsonBinding.toJson(result);
  }
}
