package dev.lull.internal.config;

import dev.lull.Destination;
import dev.lull.Flow;
import dev.lull.Notification;
import dev.lull.Tool;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * An owner of work (a bot, a step, a workflow or the alerts), with its destinations, notifications
 * and tools.
 */
public class OwnerConfig {
  private final ResourceName name;
  private final Map<ResourceName, Destination> destinations = new LinkedHashMap<>();
  private final List<NotificationRule> notificationRules = new ArrayList<>();
  private final Map<String, ToolConfig> tools = new LinkedHashMap<>();

  OwnerConfig(ResourceName name) {
    this.name = name;
  }

  public final ResourceName getName() {
    return name;
  }

  public final Map<ResourceName, Destination> getDestinations() {
    return Collections.unmodifiableMap(destinations);
  }

  /** Whether this owner uses {@code resource}, a model, tool or destination. */
  public boolean usesResource(ResourceName resource) {
    return destinations.containsKey(resource)
        || (resource.getKind() == ResourceName.Kind.TOOL && tools.containsKey(resource.getName()));
  }

  /** Whether this owner's work can fail over from {@code model}. */
  public boolean hasBackupFor(String model) {
    return false;
  }

  /** The delay before the first retry of a call. */
  public Duration getBackoff() {
    return Flow.DEFAULT_BACKOFF;
  }

  /** The time limit for retrying a call that no execution waits for. */
  public Duration getBudget() {
    return Flow.DEFAULT_BUDGET;
  }

  public final List<NotificationRule> getNotificationRules() {
    return notificationRules;
  }

  public final Collection<ToolConfig> getTools() {
    return tools.values();
  }

  /** Returns the tool called {@code toolName}, or null if it is not configured. */
  public final @Nullable ToolConfig findTool(String toolName) {
    return tools.get(toolName);
  }

  final void registerTool(Tool tool) {
    Tool registered = tools.computeIfAbsent(tool.name(), absent -> new ToolConfig(tool)).getTool();
    Preconditions.checkArgument(registered == tool, "two different tools are named " + tool.name());
  }

  final void registerNotification(Notification notification) {
    notificationRules.add(
        new NotificationRule(registerDestination(notification.destination()), notification));
  }

  /** Adds the tools and destinations of {@code other} whose names are not in use here. */
  final void inheritFrom(OwnerConfig other) {
    other.tools.forEach(tools::putIfAbsent);
    other.destinations.forEach(destinations::putIfAbsent);
  }

  /** Adds {@code destination} unless it is already registered, and returns its resource name. */
  final ResourceName registerDestination(ResourceName resourceName, Destination destination) {
    for (Map.Entry<ResourceName, Destination> entry : destinations.entrySet()) {
      Destination registered = entry.getValue();
      if (registered.name().equals(destination.name())
          && registered.sender() == destination.sender()) {
        return entry.getKey();
      }
    }
    Preconditions.checkArgument(
        destinations.put(resourceName, destination) == null,
        "two different destinations are named " + destination.name());
    return resourceName;
  }

  final ResourceName registerDestination(Destination destination) {
    return registerDestination(
        ResourceName.of(ResourceName.Kind.DESTINATION, destination.name()), destination);
  }
}
