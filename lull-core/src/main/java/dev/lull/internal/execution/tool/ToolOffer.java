package dev.lull.internal.execution.tool;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.config.ToolSignature;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A request to a model, and the validator of the tool requests in its answer. */
public final class ToolOffer {
  private static final int MAX_STORED_NAME_CHARS = 100;
  private static final int MAX_STORED_INVALID_CHARS = 2000;

  private final ModelRequest request;
  private final Map<String, ToolSignature> signatures = new LinkedHashMap<>();
  private final String promptDigest;

  ToolOffer(ModelRequest request, List<ToolSignature> signatures, String promptDigest) {
    this.request = request;
    this.promptDigest = promptDigest;
    signatures.forEach(
        signature -> this.signatures.put(signature.getDefinition().name(), signature));
  }

  public ModelRequest getRequest() {
    return request;
  }

  /**
   * Validates each request. An invalid one gets its errors as its result.
   *
   * @throws LullException if the answer as a whole is unusable
   */
  public ToolResponse validate(Answer answer) {
    Preconditions.checkArgument(
        request.mayCallTools(), "the answer calls a tool, but max_tool_rounds is reached");
    Preconditions.checkMaxSize(
        "the answer", answer.toolUses().size(), Limits.TOOL_CALLS, "tool calls");
    JsonNode output = answer.output();
    String text =
        output == null
            ? ""
            : ErrorMessages.truncate(ToolResult.toText(output), Limits.MESSAGE_CHARS);
    JsonNode state = answer.providerState();
    boolean keepsState =
        state != null && JsonNodes.estimateSizeChars(state) <= Limits.TOOL_RESULT_CHARS;
    return ToolResponse.of(
        text,
        answer.toolUses().stream().map(this::validateUse).collect(toList()),
        keepsState ? JsonNodes.copyNullable(state) : null,
        promptDigest);
  }

  private ToolResponse.Request validateUse(ToolUse use) {
    String name = ErrorMessages.truncate(use.name(), MAX_STORED_NAME_CHARS);
    String text = use.arguments().isNull() ? "" : ToolResult.toText(use.arguments());
    ObjectNode arguments;
    try {
      arguments = parseArguments(text);
    } catch (LullException e) {
      return ToolResponse.Request.of(
          name,
          TextNode.valueOf(ErrorMessages.truncate(text, MAX_STORED_INVALID_CHARS)),
          "invalid arguments: " + e.getMessage());
    }
    ToolSignature signature = signatures.get(name);
    if (signature == null) {
      return ToolResponse.Request.of(
          name,
          arguments,
          "no tool named "
              + ErrorMessages.quote(name)
              + " is available"
              + ErrorMessages.formatSuggestion(name, signatures.keySet()));
    }
    List<String> errors = signature.validate(arguments);
    return ToolResponse.Request.of(
        name,
        arguments,
        errors.isEmpty() ? null : "invalid arguments: " + String.join("; ", errors));
  }

  /** Some servers send an empty string for a tool without parameters. */
  private static ObjectNode parseArguments(String text) {
    Preconditions.checkMaxSize(
        "their JSON", text.length(), Limits.TOOL_ARGUMENT_CHARS, "characters");
    JsonNode arguments = text.isBlank() ? Json.object() : Json.parse(text);
    Preconditions.checkArgument(arguments.isObject(), "not a JSON object");
    return (ObjectNode) arguments;
  }
}
