package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.spi.ToolHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The tools of one seed, which its bot, step and workflow share. */
final class ToolCatalog {
  static final String READ_TOOL = "get_order";
  static final String CONTEXT_TOOL = "get_customer";
  static final String BOUND_ARGUMENT = "owner";
  static final int MAX_EXEMPT_AMOUNT = 100;

  /** The system prompt is this prefix and the result of {@link #CONTEXT_TOOL}. */
  static final String SYSTEM_PREFIX = "customer: ";

  private static final JsonNode PARAMETERS =
      Json.parse(
          "{\"type\": \"object\", \"required\": [\"order\", \"amount\"], \"properties\":"
              + " {\"order\": {\"type\": \"integer\"}, \"amount\": {\"type\": \"number\"}}}");

  final int maxRounds;
  final boolean hasContext;

  private final SeededRandom random;
  private final ToolHandler handler;
  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final boolean hasHandoff;

  ToolCatalog(SeededRandom random, ToolHandler handler) {
    this.random = random;
    this.handler = handler;
    this.maxRounds = random.pickValue(1, 2, 4);
    this.hasContext = random.isOneIn(4);
    this.hasHandoff = random.isOneIn(4);
    Stream.of(
            generateTool(READ_TOOL, Tool.Effect.READ).parameters(PARAMETERS),
            generateTool(CONTEXT_TOOL, Tool.Effect.READ),
            generateWrite("charge", Tool.Effect.WRITE),
            generateWrite("reserve", Tool.Effect.IDEMPOTENT))
        .forEach(tool -> tools.put(tool.name(), tool));
  }

  private Tool generateTool(String name, Tool.Effect effect) {
    Tool tool =
        Tool.async(name, handler)
            .effect(effect)
            .timeout(random.nextDuration(1000, 3000))
            .retries(random.nextInt(0, 2))
            .concurrency(random.pickValue(1, 256));
    return random.isOneIn(3) ? tool.rate(1, Duration.ofSeconds(2)) : tool;
  }

  private Tool generateWrite(String name, Tool.Effect effect) {
    Tool tool =
        generateTool(name, effect)
            .parameters(PARAMETERS)
            .bind(BOUND_ARGUMENT, "conversation || subject")
            .deduplicate(!random.isOneIn(5))
            .approvalTimeout(random.nextDuration(1000, 15_000));
    tool = random.isOneIn(4) ? tool.oncePer("arguments.order") : tool;
    return random.pickValue(
        tool,
        tool,
        tool.requireApproval(),
        tool.requireApprovalUnless("arguments.amount <= `" + MAX_EXEMPT_AMOUNT + "`"));
  }

  /** Returns null for a built-in or unknown tool. */
  @Nullable
  Tool getTool(String name) {
    return tools.get(name);
  }

  List<Tool> listTools() {
    return List.copyOf(tools.values());
  }

  <F extends Flow<F>> F addTools(F flow, boolean mayOmitTools) {
    for (Tool tool : tools.values()) {
      boolean isOmitted = tool.name().equals(CONTEXT_TOOL) || (mayOmitTools && random.isOneIn(2));
      flow = isOmitted ? flow : flow.tool(tool);
    }
    return flow.maxToolRounds(maxRounds);
  }

  Bot addHandoffAndContext(Bot bot) {
    bot = hasHandoff ? bot.tool(Tool.HANDOFF) : bot;
    return hasContext
        ? bot.context("customer", tools.get(CONTEXT_TOOL))
            .systemTemplate(SYSTEM_PREFIX + "{{context.customer}}")
        : bot;
  }

  /** Describes the generated settings, for the header of a trace. */
  List<String> describeSettings() {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            "max_tool_rounds %d, context %b, handoff %b", maxRounds, hasContext, hasHandoff));
    for (Tool tool : tools.values()) {
      lines.add(
          String.format(
              "%s: %s, timeout %s, retries %d, concurrency %d, a call every %s, approval %b unless %s within %s, once_per %s, deduplicate %b",
              tool.name(),
              tool.effect(),
              tool.timeout(),
              tool.retries(),
              tool.concurrency(),
              tool.callInterval(),
              tool.hasApproval(),
              tool.approvalExemption(),
              tool.approvalTimeout(),
              tool.oncePer(),
              tool.deduplicate()));
    }
    return lines;
  }
}
