package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolUse;
import dev.lull.view.ToolCall.Status;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;

/** A tool call at one moment, from which a prompt's messages are rendered on any thread. */
final class CallSnapshot {
  private static final int USE_ID_CHARS = 9;

  private static final Map<Status, String> NOTES =
      Map.of(
          Status.AWAITING_APPROVAL,
              "Not executed yet: a person must approve it first. You will be told the outcome.",
          Status.QUEUED, "It is being executed. You will be told the outcome.",
          Status.RUNNING, "It is being executed. You will be told the outcome.",
          Status.SUCCEEDED, "It was executed once, earlier.",
          Status.FAILED, "It had no effect.",
          Status.UNKNOWN,
              "It may or may not have been executed, and a person will check. Do not repeat it, and do not claim that it succeeded or failed.",
          Status.REJECTED, "A person rejected it, so it was not executed.",
          Status.CANCELLED, "It was not executed.");

  private final String id;
  private final String tool;
  private final JsonNode arguments;
  private final @Nullable JsonNode repeatArguments;
  private final Status status;
  private final @Nullable JsonNode result;
  private final @Nullable String error;

  /**
   * @param repeatArguments the arguments of a later request that {@code call} answers, or null
   */
  CallSnapshot(ToolCallRecord call, @Nullable JsonNode repeatArguments) {
    this.id = call.id.toString();
    this.tool = call.tool;
    this.arguments = call.arguments;
    this.repeatArguments = repeatArguments;
    this.status = call.status;
    this.result = call.result;
    this.error = call.error;
  }

  long getSizeChars() {
    return JsonNodes.estimateSizeChars(arguments)
        + (result == null ? 0 : JsonNodes.estimateSizeChars(result))
        + (error == null ? 0 : error.length());
  }

  /**
   * @param occurrence distinguishes the requests of one prompt that this call answers
   * @param isCompact whether to leave out the arguments
   */
  ToolUse toUse(String occurrence, boolean isCompact) {
    JsonNode requested = Objects.requireNonNullElse(repeatArguments, arguments);
    return ToolUse.of(
        EntityKey.computeDigest(id + occurrence).substring(0, USE_ID_CHARS),
        Tool.isValidName(tool) ? tool : "invalid_tool_name",
        requested.isObject() && !isCompact ? requested.deepCopy() : Json.object());
  }

  /** The result for the execution that requested the call. */
  ChatMessage toResult(ToolUse use) {
    return result != null && repeatArguments == null
        ? ChatMessage.ofToolResult(use, ToolResult.toText(result), false)
        : toStatus(use, false);
  }

  /**
   * @param isCompact whether to leave out the result and the error
   */
  ChatMessage toStatus(ToolUse use, boolean isCompact) {
    ObjectNode content = Json.object().put("status", status.name());
    String repeatNote =
        repeatArguments == null
            ? ""
            : "This request was not sent, because it repeats an earlier call, whose state this is. ";
    content.put("note", repeatNote + NOTES.get(status));
    if (status == Status.AWAITING_APPROVAL) {
      content.put("id", id);
    }
    if (repeatArguments != null && !JsonNodes.areEqual(repeatArguments, arguments)) {
      content.set("earlier_arguments", arguments);
    }
    if (isCompact) {
      content.put("omitted", "the arguments and the result");
    } else if (result != null) {
      content.set("result", result);
    } else if (error != null) {
      content.put("error", error);
    }
    return ChatMessage.ofToolResult(use, content.toString(), error != null);
  }
}
