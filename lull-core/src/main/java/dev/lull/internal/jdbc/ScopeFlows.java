package dev.lull.internal.jdbc;

import dev.lull.FlowScope;
import java.util.ArrayList;
import java.util.List;

/** Converts a scope to values of the {@code flow} column. */
public final class ScopeFlows {
  private ScopeFlows() {}

  /** Returns the qualified names of a restricted scope's flows. */
  public static List<String> listNames(FlowScope scope) {
    List<String> flows = new ArrayList<>();
    scope.getBots().forEach(name -> flows.add("bot " + name));
    scope.getSteps().forEach(name -> flows.add("step " + name));
    scope.getWorkflows().forEach(name -> flows.add("workflow " + name));
    return flows;
  }
}
