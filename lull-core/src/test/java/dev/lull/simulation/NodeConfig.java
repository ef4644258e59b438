package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.internal.config.EngineConfig;
import java.util.List;
import javax.annotation.Nullable;

/**
 * The configuration of one node. The configurations of a seed differ in their models, their tools
 * and in the step and the graph.
 */
final class NodeConfig {
  /** An input field that only some runs have, and that a changed prompt requires. */
  static final String OPTIONAL_FIELD = "locale";

  final Bot bot;

  /** Null if the step is removed. */
  final @Nullable Step<?, ?> step;

  /** Null in a seed without a workflow, and if the step is removed. */
  final @Nullable GraphSpec graph;

  final EngineConfig engineConfig;

  NodeConfig(
      Bot bot, @Nullable Step<?, ?> step, @Nullable GraphSpec graph, EngineConfig engineConfig) {
    this.graph = graph;
    this.bot = bot;
    this.step = step;
    this.engineConfig = engineConfig;
  }

  static List<String> listModelNames(Flow<?> flow) {
    return flow.models().stream().map(Model::name).collect(toList());
  }

  private static String describeTools(Flow<?> flow) {
    return flow.tools().isEmpty()
        ? ""
        : " and tools " + flow.tools().stream().map(Tool::name).collect(toList());
  }

  @Override
  public String toString() {
    return "bot models "
        + listModelNames(bot)
        + describeTools(bot)
        + ", "
        + (step == null
            ? "no step"
            : "step models "
                + listModelNames(step)
                + describeTools(step)
                + ", prompt "
                + step.prompt())
        + (graph == null ? "" : ", " + graph);
  }
}
