package dev.lull.internal.config;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.SpendLimit;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * What an application has configured, before {@link EngineConfig} validates it. Not thread-safe.
 */
public final class EngineSettings {
  public final Map<String, Bot> bots = new LinkedHashMap<>();
  public final Map<String, Step<?, ?>> steps = new LinkedHashMap<>();
  public final Map<String, Workflow> workflows = new LinkedHashMap<>();

  /** Tools and destinations that the stored graphs of workflows may name. */
  public final List<Tool> tools = new ArrayList<>();

  public final List<Destination> destinations = new ArrayList<>();
  public final List<Destination> alerts = new ArrayList<>();
  public @Nullable SpendLimit spendLimit;
  public Duration lease = Duration.ofSeconds(10);
  public Duration retention = Duration.ofDays(30);
}
