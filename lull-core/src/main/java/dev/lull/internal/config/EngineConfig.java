package dev.lull.internal.config;

import dev.lull.Flow;
import dev.lull.LullException;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** A node's validated configuration. */
public final class EngineConfig {
  /** Limits how often a row that cannot be deleted yet is checked in one retention period. */
  public static final int EXPIRY_CHECKS_PER_RETENTION = 20;

  private static final int RENEWALS_PER_LEASE = 3;

  private final Map<ResourceName, OwnerConfig> owners = new LinkedHashMap<>();
  private final Map<ResourceName, Model> models = new LinkedHashMap<>();
  private final Map<ResourceName, Tool> tools = new LinkedHashMap<>();
  private final OwnerConfig alerts =
      new OwnerConfig(ResourceName.of(ResourceName.Kind.ALERTS, "all"));
  private final SpendLimits spendLimits;
  private final Duration lease;
  private final Duration retention;

  /**
   * Compiles the configuration.
   *
   * @throws LullException naming the bot, step or workflow whose settings are invalid
   */
  public EngineConfig(EngineSettings settings) {
    this.lease = settings.lease;
    this.retention = settings.retention;
    settings.bots.values().forEach(bot -> addFlow(bot, () -> new BotConfig(bot)));
    listSteps(settings).forEach(step -> addFlow(step, () -> new StepConfig(step)));
    OwnerConfig shared = new OwnerConfig(ResourceName.of(ResourceName.Kind.WORKFLOW, "shared"));
    settings.tools.forEach(shared::registerTool);
    settings.destinations.forEach(shared::registerDestination);
    settings.workflows.values().forEach(workflow -> addWorkflow(workflow, shared));
    settings.alerts.forEach(alerts::registerDestination);
    owners.put(alerts.getName(), alerts);
    this.spendLimits = new SpendLimits(settings, listSteps(settings));
  }

  /** A workflow's steps need not be added separately. */
  private static Collection<Step<?, ?>> listSteps(EngineSettings settings) {
    Map<String, Step<?, ?>> steps = new LinkedHashMap<>(settings.steps);
    for (Workflow workflow : settings.workflows.values()) {
      for (Task task : workflow.tasks()) {
        Step<?, ?> step = task.getStep();
        Preconditions.checkArgument(
            step == null || steps.computeIfAbsent(step.name(), name -> step) == step,
            "two different steps are named " + task.target());
      }
    }
    return steps.values();
  }

  private void addWorkflow(Workflow workflow, OwnerConfig shared) {
    try {
      WorkflowConfig config = new WorkflowConfig(workflow);
      config.getTools().forEach(tool -> registerTool(tool.getTool()));
      shared.getTools().forEach(tool -> registerTool(tool.getTool()));
      config.inheritFrom(shared);
      owners.put(config.getName(), config);
    } catch (LullException e) {
      throw e.withParent("workflow", workflow.name());
    }
  }

  /** Whether {@code owner} can queue work for {@code resource} on this node. */
  public boolean isResourceOf(OwnerConfig owner, ResourceName resource) {
    // The stored graph of a workflow may name any step.
    boolean isOfAnyStep =
        owner instanceof WorkflowConfig
            && (models.containsKey(resource) || tools.containsKey(resource));
    return isOfAnyStep || owner.usesResource(resource);
  }

  private void addFlow(Flow<?> flow, Supplier<FlowConfig> compiler) {
    try {
      FlowConfig flowConfig = compiler.get();
      flowConfig.getModels().forEach(this::registerModel);
      flowConfig.getTools().forEach(tool -> registerTool(tool.getTool()));
      owners.put(flowConfig.getName(), flowConfig);
    } catch (LullException e) {
      throw e.withFlow(flow);
    }
  }

  private void registerModel(Model model) {
    Model registered = models.computeIfAbsent(ResourceName.of(model), name -> model);
    Preconditions.checkSetting(
        registered.concurrency() == model.concurrency()
            && Objects.equals(registered.callInterval(), model.callInterval()),
        "models",
        "model " + model.name() + " has a different concurrency or rate in another bot or step");
  }

  private void registerTool(Tool tool) {
    Tool registered = tools.computeIfAbsent(ResourceName.of(tool), name -> tool);
    Preconditions.checkSetting(
        registered.concurrency() == tool.concurrency()
            && Objects.equals(registered.callInterval(), tool.callInterval()),
        "tools",
        "tool " + tool.name() + " has a different concurrency or rate in another bot or step");
  }

  public Collection<Tool> getTools() {
    return tools.values();
  }

  public Collection<OwnerConfig> getOwners() {
    return owners.values();
  }

  public Collection<Model> getModels() {
    return models.values();
  }

  /** Returns the owner called {@code name}, or null if it is not configured. */
  public @Nullable OwnerConfig findOwner(ResourceName name) {
    return owners.get(name);
  }

  /** Returns the bot called {@code name}, or null if it is not configured. */
  public @Nullable BotConfig findBot(String name) {
    return (BotConfig) owners.get(ResourceName.of(ResourceName.Kind.BOT, name));
  }

  /** Returns the step called {@code name}, or null if it is not configured. */
  public @Nullable StepConfig findStep(String name) {
    return (StepConfig) owners.get(ResourceName.of(ResourceName.Kind.STEP, name));
  }

  /** Returns the workflow called {@code name}, or null if it is not configured. */
  public @Nullable WorkflowConfig findWorkflow(String name) {
    return (WorkflowConfig) owners.get(ResourceName.of(ResourceName.Kind.WORKFLOW, name));
  }

  public SpendLimits getSpendLimits() {
    return spendLimits;
  }

  public OwnerConfig getAlerts() {
    return alerts;
  }

  public long getLeaseMs() {
    return lease.toMillis();
  }

  /** Returns the age at which a lease is renewed. */
  public long getLeaseRenewalMs() {
    return getLeaseMs() / RENEWALS_PER_LEASE;
  }

  public long getRetentionMs() {
    return retention.toMillis();
  }
}
