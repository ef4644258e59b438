package dev.lull.connectors.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.ToolException;
import java.util.Set;

/** Builds and classifies JSON-RPC 2.0 messages. */
final class JsonRpc {
  static final int METHOD_NOT_FOUND = -32601;
  static final int HEADER_MISMATCH = -32020;
  static final int UNSUPPORTED_VERSION = -32022;
  private static final int PARSE_ERROR = -32700;
  private static final int INVALID_REQUEST = -32600;
  private static final int INVALID_PARAMS = -32602;
  private static final int MISSING_CAPABILITY = -32021;

  /** The errors that a server reports before it runs a tool. */
  private static final Set<Integer> REJECTION_CODES =
      Set.of(
          PARSE_ERROR,
          INVALID_REQUEST,
          METHOD_NOT_FOUND,
          INVALID_PARAMS,
          HEADER_MISMATCH,
          MISSING_CAPABILITY,
          UNSUPPORTED_VERSION);

  private JsonRpc() {}

  static ObjectNode buildNotification(String method, ObjectNode params) {
    return createMessage().put("method", method).set("params", params);
  }

  /** Returns a response to {@code request}, to which the caller adds a result or an error. */
  static ObjectNode buildResponse(JsonNode request) {
    return createMessage().set("id", request.get("id"));
  }

  private static ObjectNode createMessage() {
    return Json.object().put("jsonrpc", "2.0");
  }

  /**
   * Returns the result of {@code response}.
   *
   * @throws ToolException if it has none
   */
  static JsonNode readResult(JsonNode response, Redactor redactor) {
    if (response.hasNonNull("error")) {
      JsonNode error = response.get("error");
      int code = error.path("code").asInt();
      String detail = error.hasNonNull("data") ? " " + error.get("data") : "";
      String message = "MCP error " + code + ": " + error.path("message").asText() + detail;
      throw REJECTION_CODES.contains(code)
          ? new ToolException(redactor.redactError(message))
          : ToolException.unsure(redactor.formatReason(message), null);
    }
    if (!response.path("result").isObject()) {
      throw ToolException.unsure("the MCP server's response has no result", null);
    }
    return response.get("result");
  }
}
