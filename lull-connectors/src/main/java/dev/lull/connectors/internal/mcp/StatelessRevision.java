package dev.lull.connectors.internal.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.internal.tool.ToolHeaders;
import dev.lull.internal.util.JsonNodes;
import java.util.Base64;
import java.util.regex.Pattern;

/** What revision 2026-07-28 puts in each request, in place of a handshake. */
final class StatelessRevision {
  static final String VERSION = "2026-07-28";
  static final String VERSION_HEADER = "MCP-Protocol-Version";
  private static final String METADATA_PREFIX = "io.modelcontextprotocol/";
  private static final Pattern PLAIN_VALUE =
      Pattern.compile("(?! |=\\?base64\\?.*\\?=$)[ -~]*(?<! )");

  private StatelessRevision() {}

  /** Adds the metadata, and the headers that repeat it. */
  static McpRequest addMetadata(McpRequest request) {
    ObjectNode metadata = request.getMetadata().put(METADATA_PREFIX + "protocolVersion", VERSION);
    metadata.putObject(METADATA_PREFIX + "clientCapabilities");
    metadata.set(METADATA_PREFIX + "clientInfo", Negotiation.buildClientInfo());
    request.headers.put(VERSION_HEADER, VERSION);
    request.headers.put("Mcp-Method", request.method);
    if (request.params.has("name")) {
      request.headers.put("Mcp-Name", encodeHeaderValue(request.params.get("name").asText()));
    }
    return request;
  }

  /** Adds a header for each argument whose property in {@code schema} has {@code x-mcp-header}. */
  static void addParameterHeaders(McpRequest request, JsonNode schema, JsonNode arguments) {
    for (String key : JsonNodes.getKeys(arguments)) {
      JsonNode property = schema.path("properties").path(key);
      JsonNode value = arguments.get(key);
      String name = property.path("x-mcp-header").asText();
      if (value.isContainerNode()) {
        addParameterHeaders(request, property, value);
      } else if (!value.isNull() && ToolHeaders.isValidName(name)) {
        request.headers.put("Mcp-Param-" + name, encodeHeaderValue(value.asText()));
      }
    }
  }

  private static String encodeHeaderValue(String value) {
    return PLAIN_VALUE.matcher(value).matches()
        ? value
        : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
  }
}
