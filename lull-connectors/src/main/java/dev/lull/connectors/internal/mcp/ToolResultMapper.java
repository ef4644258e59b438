package dev.lull.connectors.internal.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Converts the result of {@code tools/call} to what a model reads. */
final class ToolResultMapper {
  private ToolResultMapper() {}

  /**
   * Returns the redacted structured content, or else text.
   *
   * @throws ToolException if the result is an error or is not final
   */
  static JsonNode mapResult(JsonNode result, Redactor redactor) {
    String resultType = result.path("resultType").asText("complete");
    if (!resultType.equals("complete")) {
      // The tool has started, and may have acted before it asked for input.
      throw ToolException.unsure(
          redactor.formatReason("the MCP resultType \"" + resultType + "\" is not supported"),
          null);
    }
    List<JsonNode> blocks = new ArrayList<>();
    result.path("content").forEach(blocks::add);
    JsonNode structured =
        result.hasNonNull("structuredContent") ? result.get("structuredContent") : null;
    if (result.path("isError").asBoolean()) {
      String text = formatContent(structured, blocks);
      throw new ToolException(
          text.isBlank() ? "the tool failed without a message" : redactor.redactError(text));
    }
    // Text blocks repeat the structured content, for clients that cannot read it.
    if (structured != null) {
      blocks.removeIf(block -> block.path("type").asText().equals("text"));
    }
    return redactor.redactOutput(
        structured != null && blocks.isEmpty()
            ? structured
            : TextNode.valueOf(formatContent(structured, blocks)));
  }

  private static String formatContent(@Nullable JsonNode structured, List<JsonNode> blocks) {
    return Stream.concat(
            Stream.ofNullable(structured).map(JsonNode::toString),
            blocks.stream().map(ToolResultMapper::formatBlock))
        .collect(joining("\n"));
  }

  /** Returns the text of a block, or else its description, such as {@code [image image/png]}. */
  private static String formatBlock(JsonNode block) {
    JsonNode content = block.has("resource") ? block.get("resource") : block;
    if (content.path("text").isTextual()) {
      return content.get("text").asText();
    }
    return Stream.of(
            block.path("type"), content.path("name"), content.path("uri"), content.path("mimeType"))
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .collect(joining(" ", "[", "]"));
  }
}
