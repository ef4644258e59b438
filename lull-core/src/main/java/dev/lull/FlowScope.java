package dev.lull;

import com.google.auto.value.AutoValue;
import java.util.Collection;
import java.util.Set;

/** A set of bots, steps and workflows, such as those that one caller may access. Immutable. */
@AutoValue
public abstract class FlowScope {
  private static final FlowScope UNRESTRICTED =
      new AutoValue_FlowScope(/* restricted= */ false, Set.of(), Set.of(), Set.of());

  FlowScope() {}

  /** Returns the scope that includes everything, also work that has no flow, such as alerts. */
  public static FlowScope unrestricted() {
    return UNRESTRICTED;
  }

  /** Creates a scope that includes only the flows with these names. */
  public static FlowScope of(
      Collection<String> bots, Collection<String> steps, Collection<String> workflows) {
    return new AutoValue_FlowScope(
        /* restricted= */ true, Set.copyOf(bots), Set.copyOf(steps), Set.copyOf(workflows));
  }

  /** Returns false only for {@link #unrestricted()}. */
  public abstract boolean isRestricted();

  /** Returns the bot names of a restricted scope. */
  public abstract Set<String> getBots();

  /** Returns the step names of a restricted scope. */
  public abstract Set<String> getSteps();

  /** Returns the workflow names of a restricted scope. */
  public abstract Set<String> getWorkflows();

  /** Returns whether the scope includes the bot called {@code name}. */
  public boolean includesBot(String name) {
    return !isRestricted() || getBots().contains(name);
  }

  /** Returns whether the scope includes the step called {@code name}. */
  public boolean includesStep(String name) {
    return !isRestricted() || getSteps().contains(name);
  }

  /** Returns whether the scope includes the workflow called {@code name}. */
  public boolean includesWorkflow(String name) {
    return !isRestricted() || getWorkflows().contains(name);
  }
}
