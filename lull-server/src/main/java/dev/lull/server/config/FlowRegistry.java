package dev.lull.server.config;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.FlowScope;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The bots, steps and workflows that a node is configured with. */
@AutoValue
public abstract class FlowRegistry {
  /** Reports which fields of an OpenAI chat request each model's provider supports. */
  @FunctionalInterface
  public interface ChatSupport {
    /** Returns the fields of {@code request} that {@code model} does not support. */
    List<String> findUnsupportedFields(String model, JsonNode request);
  }

  FlowRegistry() {}

  /** Creates a registry with copies of the collections. */
  public static FlowRegistry of(
      Collection<Bot> bots,
      Collection<? extends Step<?, ?>> steps,
      Collection<Workflow> workflows,
      ChatSupport chatSupport) {
    return new AutoValue_FlowRegistry(
        List.copyOf(bots), List.copyOf(steps), List.copyOf(workflows), chatSupport);
  }

  public abstract List<Bot> getBots();

  public abstract List<Step<?, ?>> getSteps();

  public abstract List<Workflow> getWorkflows();

  public abstract ChatSupport getChatSupport();

  /** Returns a registry with only the flows in {@code scope}. */
  public FlowRegistry restrictTo(FlowScope scope) {
    if (!scope.isRestricted()) {
      return this;
    }
    return of(
        getBots().stream().filter(bot -> scope.includesBot(bot.name())).collect(toList()),
        getSteps().stream().filter(step -> scope.includesStep(step.name())).collect(toList()),
        getWorkflows().stream()
            .filter(workflow -> scope.includesWorkflow(workflow.name()))
            .collect(toList()),
        getChatSupport());
  }

  /** Returns the tools of {@code flow} that are not reads. */
  public static List<Tool> listWrites(Flow<?> flow) {
    return filterWrites(flow.tools().stream());
  }

  /** Returns the tools that are not reads, and that {@code task} or its step can call. */
  public static List<Tool> listWrites(Task task) {
    Step<?, ?> step = task.getStep();
    return step == null ? filterWrites(Stream.ofNullable(task.getTool())) : listWrites(step);
  }

  private static List<Tool> filterWrites(Stream<Tool> tools) {
    return tools.filter(tool -> tool.effect() != Tool.Effect.READ).collect(toList());
  }
}
