package dev.lull.server.config;

import dev.lull.Tool;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.tool.HttpTool;
import dev.lull.connectors.tool.McpClient;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import dev.lull.spi.ToolHandler;
import java.util.Map;

/** Reads the entries of {@code tools}. */
final class ToolReader {
  /** The scalar values of {@code approval}. */
  private enum Approval {
    NEVER,
    ALWAYS
  }

  private final HttpTransport transport;
  private final Map<String, McpClient> mcpClients;

  ToolReader(HttpTransport transport, Map<String, McpClient> mcpClients) {
    this.transport = transport;
    this.mcpClients = mcpClients;
  }

  Tool readTool(String name, YamlSection section) {
    boolean isHttp = section.selectKey("url", "mcp").equals("url");
    Tool tool = Tool.async(name, isHttp ? readHttpHandler(section) : readMcpHandler(name, section));
    tool = section.applyValue(tool, "description", YamlValue::asNonBlankString, Tool::description);
    tool = section.applyValue(tool, "parameters", SchemaReader::readSchema, Tool::parameters);
    tool =
        section.applyValue(
            tool, "effect", value -> value.asChoice(Tool.Effect.values()), Tool::effect);
    tool = section.applyEntries(tool, "bind", YamlValue::asExpression, Tool::bind);
    tool = section.applyValue(tool, "timeout", YamlValue::asDuration, Tool::timeout);
    tool = section.applyValue(tool, "retries", YamlValue::asInt, Tool::retries);
    tool = section.applyValue(tool, "concurrency", YamlValue::asInt, Tool::concurrency);
    tool =
        section.applyValue(
            tool, "rate", value -> value, (target, rate) -> rate.applyRate(target::rate));
    tool = section.applyValue(tool, "max_result_chars", YamlValue::asInt, Tool::maxResultChars);
    return applyWriteOptions(tool, section);
  }

  private ToolHandler readHttpHandler(YamlSection section) {
    section.rejectKeys("applies only with \"mcp\"; a model calls this tool by its key", "name");
    YamlValue url = section.getRequired("url");
    HttpTool.Builder builder =
        url.withErrorLocation(() -> HttpTool.builder(url.asNonBlankString()));
    builder =
        section.applyValue(
            builder, "method", YamlValue::asNonBlankString, HttpTool.Builder::method);
    builder =
        section.applyEntries(
            builder, "headers", YamlValue::asNonBlankString, HttpTool.Builder::header);
    builder =
        section.applyValue(
            builder,
            "body",
            value -> value.asChoice(HttpTool.Body.values()),
            HttpTool.Builder::body);
    builder =
        section.applyValue(
            builder, "secret", YamlValue::asNonBlankString, HttpTool.Builder::secret);
    return builder.build(transport);
  }

  private ToolHandler readMcpHandler(String name, YamlSection section) {
    section.rejectKeys(
        "applies only to an HTTP tool, not with \"mcp\"", "method", "body", "secret");
    section.rejectKeys("the headers of an MCP tool are set in mcp_servers", "headers");
    return section
        .getRequired("mcp")
        .resolveReference("MCP server", mcpClients)
        .getHandler(section.getOptional("name").map(YamlValue::asNonBlankString).orElse(name));
  }

  /** Rejects a safeguard that would have no effect, since the operator would rely on it. */
  private static Tool applyWriteOptions(Tool base, YamlSection section) {
    Tool tool = section.applyValue(base, "approval", value -> value, ToolReader::withApproval);
    tool =
        section.applyValue(tool, "approval_timeout", YamlValue::asDuration, Tool::approvalTimeout);
    tool = section.applyValue(tool, "once_per", YamlValue::asExpression, Tool::oncePer);
    tool = section.applyValue(tool, "deduplicate", YamlValue::asBoolean, Tool::deduplicate);
    // A misspelled "approval" is the likelier cause of the errors below.
    section.rejectUnknownKeys();
    if (tool.effect() == Tool.Effect.READ) {
      String reason = "applies only to a write, and the effect is read";
      section.rejectKeys(reason, "once_per", "deduplicate");
      if (tool.hasApproval()) {
        throw section.getRequired("approval").newError(reason);
      }
    }
    if (section.getOptional("approval").isEmpty()) {
      section.rejectKeys("applies only with \"approval\"", "approval_timeout");
    }
    return tool;
  }

  private static Tool withApproval(Tool tool, YamlValue approval) {
    if (approval.isScalar()) {
      return approval.asChoice(Approval.values()) == Approval.ALWAYS
          ? tool.requireApproval()
          : tool;
    }
    YamlValue condition = approval.readSection(section -> section.getRequired("unless"));
    return condition.withErrorLocation(() -> tool.requireApprovalUnless(condition.asExpression()));
  }
}
