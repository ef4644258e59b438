package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.ToolUse;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** Tool declarations, calls and results in Gemini's format. */
final class GeminiTools {
  /** The documented substitute for the signature of a call that Gemini did not write. */
  static final String BYPASS_SIGNATURE = "skip_thought_signature_validator";

  private static final String CALL = "functionCall";
  private static final String SIGNATURE = "thoughtSignature";
  private static final String PARTS = "parts";

  private GeminiTools() {}

  /** The API has no switch for parallel calls. */
  static void declareTools(ToolOffer offer, ObjectNode body) {
    ArrayNode declarations = body.putArray("tools").addObject().putArray("functionDeclarations");
    offer
        .getTools()
        .forEach(
            tool -> declarations.add(ToolSchemas.buildDeclaration(tool, "parametersJsonSchema")));
    if (offer.getChoice() == ToolOffer.Choice.AUTO) {
      return;
    }
    ObjectNode config = body.putObject("toolConfig").putObject("functionCallingConfig");
    config.put("mode", offer.getChoice() == ToolOffer.Choice.NONE ? "NONE" : "ANY");
    if (offer.getRequiredName() != null) {
      config.putArray("allowedFunctionNames").add(offer.getRequiredName());
    }
  }

  /** Appends one content with the calls of {@code round}, and one with their results. */
  static void writeRound(String text, ToolRound round, ArrayNode contents) {
    ArrayNode parts = contents.addObject().put("role", "model").putArray(PARTS);
    if (round.getState().isMissingNode()) {
      if (!text.isEmpty()) {
        parts.addObject().put("text", text);
      }
      round.getCalls().forEach(call -> writeCall(call, parts.addObject()));
    } else {
      round.replayItems(
          round.getState().path(PARTS), GeminiTools::isCall, GeminiTools::writeCall, parts);
    }
    List<JsonNode> callParts = ResponseParsing.filterItems(parts, GeminiTools::isCall);
    // Of parallel calls, only the first is signed.
    ((ObjectNode) callParts.get(0)).putIfAbsent(SIGNATURE, TextNode.valueOf(BYPASS_SIGNATURE));
    ArrayNode results = contents.addObject().put("role", "user").putArray(PARTS);
    for (ToolRound.Call call : round.getCalls()) {
      JsonNode id = callParts.get(results.size()).path(CALL).path("id");
      ObjectNode result = results.addObject().putObject("functionResponse");
      if (id.isTextual()) {
        result.set("id", id);
      }
      result
          .put("name", call.getName())
          .putObject("response")
          .put(call.isError() ? "error" : "output", call.getResult());
    }
  }

  static List<ToolUse> parseUses(JsonNode parts) {
    List<ToolUse> uses = new ArrayList<>();
    for (JsonNode part : ResponseParsing.filterItems(parts, GeminiTools::isCall)) {
      uses.add(ResponseParsing.parseToolUse(part.path(CALL).path("id"), part.path(CALL), "args"));
    }
    return uses;
  }

  /** Returns the state of an answer with {@code parts}, or null if none of them is signed. */
  static @Nullable JsonNode createState(JsonNode parts, List<ToolUse> uses) {
    return ResponseParsing.filterItems(parts, part -> part.has(SIGNATURE)).isEmpty()
        ? null
        : WireFormat.GEMINI.createState(uses).set(PARTS, parts);
  }

  private static boolean isCall(JsonNode part) {
    return part.path(CALL).isObject();
  }

  private static void writeCall(ToolRound.Call call, ObjectNode part) {
    part.with(CALL).put("name", call.getName()).set("args", call.getArguments());
  }
}
