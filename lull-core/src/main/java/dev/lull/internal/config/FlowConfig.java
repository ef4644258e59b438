package dev.lull.internal.config;

import dev.lull.Destination;
import dev.lull.Durations;
import dev.lull.Flow;
import dev.lull.LullException;
import dev.lull.Model;
import dev.lull.Tool;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** The validated configuration that bots and steps share. */
public abstract class FlowConfig extends OwnerConfig {
  /** No call starts with less remaining time, since it would be billed and not finish. */
  public static final long MIN_CALL_DURATION_MS = 50;

  private final Flow<?> flow;

  FlowConfig(ResourceName name, Flow<?> flow, @Nullable Destination channel) {
    super(name);
    this.flow = flow;
    Preconditions.checkSetting(
        !flow.models().isEmpty(), "models", "at least one model is required");
    checkBudgetCoversModels();
    flow.tools().forEach(this::registerTool);
    if (channel != null) {
      registerDestination(ResourceName.of(ResourceName.Kind.CHANNEL, flow.name()), channel);
    }
    flow.notifications().forEach(this::registerNotification);
  }

  /** The tools that run before the first model call, by the name of their result. */
  public Map<String, Tool> getContextTools() {
    return Map.of();
  }

  /** Returns a model's share of {@code remainingMs}. The rest is reserved for the later models. */
  public static long calculateModelBudget(long remainingMs, boolean hasNextModel) {
    return hasNextModel ? remainingMs / 3 * 2 : remainingMs;
  }

  private void checkBudgetCoversModels() {
    List<Model> models = flow.models();
    String budget = Durations.format(flow.budget());
    long remainingMs = flow.budget().toMillis();
    for (int i = 0; i < models.size(); i++) {
      Model model = models.get(i);
      boolean hasNextModel = i + 1 < models.size();
      Duration timeout = model.timeout();
      if (hasNextModel && timeout != null && timeout.compareTo(flow.budget()) >= 0) {
        throw LullException.invalid(
                String.format(
                    "the timeout of model %s, %s, leaves model %s none of the %s budget",
                    model.name(), Durations.format(timeout), models.get(i + 1).name(), budget))
            .withSetting("budget");
      }
      long modelBudgetMs = calculateModelBudget(remainingMs, hasNextModel);
      Preconditions.checkSetting(
          modelBudgetMs >= 2 * MIN_CALL_DURATION_MS,
          "budget",
          "a budget of " + budget + " leaves no time for model " + model.name());
      remainingMs -= modelBudgetMs;
    }
  }

  @Override
  public final boolean usesResource(ResourceName resource) {
    return super.usesResource(resource)
        || getModels().stream().map(ResourceName::of).anyMatch(resource::equals);
  }

  public final Flow<?> getFlow() {
    return flow;
  }

  @Override
  public boolean hasBackupFor(String model) {
    List<Model> models = flow.models();
    for (int index = 0; index < models.size() - 1; index++) {
      if (models.get(index).name().equals(model)) {
        return true;
      }
    }
    return false;
  }

  /** All models that this flow can call. */
  public List<Model> getModels() {
    return flow.models();
  }

  @Override
  public final Duration getBackoff() {
    return flow.backoff();
  }

  @Override
  public final Duration getBudget() {
    return flow.budget();
  }
}
