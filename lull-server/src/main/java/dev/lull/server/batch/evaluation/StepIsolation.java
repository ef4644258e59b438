package dev.lull.server.batch.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import javax.annotation.Nullable;

/**
 * Copies a step without anything that acts outside the process, except its models and reads. The
 * copies list what they keep, so a new setting has no effect on an evaluation until it is added.
 */
final class StepIsolation {
  private StepIsolation() {}

  /**
   * The copy has no notifications or review. It has no fallback rules either, since a rule's output
   * would count as agreement although the models failed. Nor has it a spend limit, which would
   * queue the remaining cases for hours.
   *
   * @param writeHandler replaces the handler of each write
   */
  static Step<JsonNode, JsonNode> isolateStep(Step<?, ?> step, ToolHandler writeHandler) {
    Step<JsonNode, JsonNode> copy =
        Step.named(step.name())
            .budget(step.budget())
            .retries(step.retries())
            .backoff(step.backoff())
            .holdFor(Collections.min(List.of(step.holdFor(), step.budget())))
            .repairs(step.repairs())
            .maxToolRounds(step.maxToolRounds());
    copy = applyIfPresent(copy, step.system(), Step::system);
    copy = applyIfPresent(copy, step.prompt(), Step::prompt);
    copy = applyIfPresent(copy, step.schema(), Step::schema);
    for (Model model : step.models()) {
      copy = copy.model(model);
    }
    for (Tool tool : step.tools()) {
      copy = copy.tool(tool.effect() == Tool.Effect.READ ? tool : isolateWrite(tool, writeHandler));
    }
    return copy;
  }

  /** The copy needs no approval. A model sees the same definition. */
  private static Tool isolateWrite(Tool tool, ToolHandler writeHandler) {
    Tool copy =
        Tool.async(tool.name(), preserveDiscovery(tool.handler(), writeHandler))
            .effect(tool.effect())
            .deduplicate(tool.deduplicate())
            .maxResultChars(tool.maxResultChars());
    copy = applyIfPresent(copy, tool.description(), Tool::description);
    copy = applyIfPresent(copy, tool.parameters(), Tool::parameters);
    copy = applyIfPresent(copy, tool.oncePer(), Tool::oncePer);
    for (Map.Entry<String, String> binding : tool.bindings().entrySet()) {
      copy = copy.bind(binding.getKey(), binding.getValue());
    }
    return copy;
  }

  private static ToolHandler preserveDiscovery(ToolHandler original, ToolHandler replacement) {
    if (!(original instanceof ToolHandler.Discoverable)) {
      return replacement;
    }
    return new ToolHandler.Discoverable() {
      @Override
      public CompletionStage<JsonNode> call(ToolRequest request) {
        return replacement.call(request);
      }

      @Override
      public CompletionStage<ToolDefinition> discoverDefinition() {
        return ((ToolHandler.Discoverable) original).discoverDefinition();
      }
    };
  }

  private static <T, V> T applyIfPresent(T target, @Nullable V value, BiFunction<T, V, T> setter) {
    return value == null ? target : setter.apply(target, value);
  }
}
