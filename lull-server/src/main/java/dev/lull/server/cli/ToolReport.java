package dev.lull.server.cli;

import static java.util.stream.Collectors.joining;

import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.Limits;
import dev.lull.Tool;
import dev.lull.server.config.FlowRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Describes the tools of a bot or step, for {@code lull check}. */
final class ToolReport {
  private ToolReport() {}

  /** Formats one line for the reads, and one for each write with its safeguards. */
  static String formatTools(Flow<?> flow) {
    StringBuilder report = new StringBuilder();
    String reads =
        Stream.concat(flow.tools().stream(), getContextTools(flow).stream())
            .filter(tool -> tool.effect() == Tool.Effect.READ)
            .map(Tool::name)
            .distinct()
            .collect(joining(", "));
    if (!reads.isEmpty()) {
      report.append(ConfigReport.formatLine("Reads", reads));
    }
    for (Tool tool : FlowRegistry.listWrites(flow)) {
      report.append(ConfigReport.formatLine("Write", describeWrite(tool)));
    }
    return report.toString();
  }

  /** Returns the maximum tool calls of one turn or run, not counting their retries. */
  static long getMaxToolCalls(Flow<?> flow) {
    long maxRequests = flow.tools().isEmpty() ? 0 : (long) flow.maxToolRounds() * Limits.TOOL_CALLS;
    return maxRequests + getContextTools(flow).size();
  }

  private static Collection<Tool> getContextTools(Flow<?> flow) {
    return flow instanceof Bot ? ((Bot) flow).context().values() : List.of();
  }

  static String describeWrite(Tool tool) {
    List<String> safeguards = new ArrayList<>();
    safeguards.add(
        tool.effect() == Tool.Effect.IDEMPOTENT
            ? "idempotent, resent with the same key"
            : "sent at most once");
    safeguards.add(describeApproval(tool));
    if (tool.oncePer() != null) {
      safeguards.add("once per " + tool.oncePer());
    }
    if (!tool.deduplicate()) {
      safeguards.add("equal calls are not deduplicated");
    }
    return tool.name() + ": " + String.join("; ", safeguards);
  }

  private static String describeApproval(Tool tool) {
    if (!tool.hasApproval()) {
      return "no approval";
    }
    String exemption = tool.approvalExemption();
    return exemption == null ? "approval always" : "approval unless " + exemption;
  }
}
