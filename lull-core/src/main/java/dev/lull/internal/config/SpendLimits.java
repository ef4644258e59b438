package dev.lull.internal.config;

import com.google.auto.value.AutoValue;
import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.LullException;
import dev.lull.Model;
import dev.lull.SpendLimit;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Workflow;
import dev.lull.internal.util.Preconditions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The configured spend limits. */
public final class SpendLimits {
  /**
   * The scope of the limit on all calls. Any other scope is a qualified name, such as {@code step
   * triage}.
   */
  public static final String GLOBAL_SCOPE = "";

  private final Map<String, ScopedLimit> limitsByScope = new LinkedHashMap<>();

  /** A limit, with the calls that it applies to. */
  @AutoValue
  public abstract static class ScopedLimit {
    public abstract String getScope();

    public abstract SpendLimit getLimit();

    @Override
    public final String toString() {
      return getScope().equals(GLOBAL_SCOPE)
          ? "the global spend_limit of " + getLimit()
          : "the spend_limit of " + getLimit() + " on " + getScope();
    }
  }

  /**
   * Collects the limits in {@code settings}. {@code steps} includes those of tasks.
   *
   * @throws LullException if a limit applies to a model without a price
   */
  SpendLimits(EngineSettings settings, Collection<Step<?, ?>> steps) {
    List<Flow<?>> flows = new ArrayList<>(settings.bots.values());
    flows.addAll(steps);
    addLimit(GLOBAL_SCOPE, settings.spendLimit, flows);
    settings
        .bots
        .values()
        .forEach(
            bot -> addLimit(ResourceName.Kind.BOT, bot.name(), bot.spendLimit(), List.of(bot)));
    steps.forEach(
        step -> addLimit(ResourceName.Kind.STEP, step.name(), step.spendLimit(), List.of(step)));
    for (Workflow workflow : settings.workflows.values()) {
      List<Flow<?>> taskSteps = new ArrayList<>();
      workflow.tasks().stream().map(Task::getStep).filter(Objects::nonNull).forEach(taskSteps::add);
      addLimit(ResourceName.Kind.WORKFLOW, workflow.name(), workflow.spendLimit(), taskSteps);
    }
  }

  private void addLimit(
      ResourceName.Kind kind, String name, @Nullable SpendLimit limit, List<Flow<?>> flows) {
    try {
      addLimit(ResourceName.of(kind, name).toString(), limit, flows);
    } catch (LullException e) {
      throw e.withParent(kind.name().toLowerCase(Locale.ROOT), name);
    }
  }

  private void addLimit(String scope, @Nullable SpendLimit limit, List<Flow<?>> flows) {
    if (limit != null) {
      flows.stream().flatMap(SpendLimits::listModels).forEach(SpendLimits::checkPrice);
      limitsByScope.put(scope, new AutoValue_SpendLimits_ScopedLimit(scope, limit));
    }
  }

  private static Stream<Model> listModels(Flow<?> flow) {
    return flow instanceof Bot
        ? Stream.concat(flow.models().stream(), ((Bot) flow).transcription().stream())
        : flow.models().stream();
  }

  private static void checkPrice(Model model) {
    Preconditions.checkSetting(
        model.hasPrice(),
        "spend_limit",
        "spend_limit cannot count the calls of model " + model.name() + ", which has no price");
  }

  /**
   * Returns the scopes that a call counts towards.
   *
   * @param flow the qualified name of its bot, step or workflow
   * @param step the name of its step, or an empty string
   */
  public static List<String> listScopes(String flow, String step) {
    String stepScope =
        step.isEmpty() ? flow : ResourceName.of(ResourceName.Kind.STEP, step).toString();
    return stepScope.equals(flow)
        ? List.of(GLOBAL_SCOPE, flow)
        : List.of(GLOBAL_SCOPE, flow, stepScope);
  }

  /**
   * Returns the first limit on {@code owner}'s calls of the bot or step {@code flow} that matches
   * {@code filter}.
   */
  public Optional<ScopedLimit> findLimit(
      ResourceName owner, ResourceName flow, Predicate<ScopedLimit> filter) {
    return limitsByScope.isEmpty()
        ? Optional.empty()
        : Stream.of(GLOBAL_SCOPE, owner.toString(), flow.toString())
            .map(limitsByScope::get)
            .filter(Objects::nonNull)
            .filter(filter)
            .findFirst();
  }

  public Collection<ScopedLimit> getAll() {
    return limitsByScope.values();
  }
}
