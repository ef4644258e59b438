package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Generates the tool requests of a seed's models. Many repeat an earlier one. */
final class ToolUseGenerator {
  /** The kinds of request that must reach no receiver. */
  enum Defect {
    UNKNOWN_TOOL,
    MALFORMED_ARGUMENTS,
    SCHEMA_VIOLATION
  }

  private static final Pattern TOOL_CALL_ID = Pattern.compile("tool_\\w+_\\d+");

  private final SimulationContext context;
  private final SeededRandom random;
  private final int usePercent;
  private final int orderCount;

  ToolUseGenerator(SimulationContext context) {
    this.context = context;
    this.random = context.random;
    this.usePercent = random.pickValue(40, 70, 100);
    this.orderCount = random.pickValue(1, 3, 10);
  }

  /** Returns the requests of a well-behaved model, or none if it answers with text. */
  List<ToolUse> generateAllowedUses(ModelRequest request) {
    return !request.tools().isEmpty()
            && request.mayCallTools()
            && random.isWithinPercent(usePercent)
        ? generateUses(request)
        : List.of();
  }

  /** Returns at least one request, even if the model may not call tools. */
  List<ToolUse> generateUses(ModelRequest request) {
    return Stream.generate(() -> generateUse(request))
        .limit(random.pickValue(1, 1, 2, 3))
        .collect(toList());
  }

  private ToolUse generateUse(ModelRequest request) {
    if (request.tools().isEmpty() || random.isOneIn(15)) {
      return generateInvalidUse();
    }
    List<ToolUse> earlierUses =
        request.messages().stream()
            .flatMap(message -> message.toolUses().stream())
            .collect(toList());
    if (!earlierUses.isEmpty() && random.isOneIn(4)) {
      return random.pickElement(earlierUses);
    }
    ToolDefinition tool = random.pickElement(request.tools());
    if (tool.name().equals(Tool.CANCEL_TOOL_NAME)) {
      return ToolUse.of(tool.name(), generateCancelArguments(request));
    }
    return ToolUse.of(tool.name(), generateArguments());
  }

  /** Equal arguments differ in key order, number form and encoding. Some forge the bound one. */
  private JsonNode generateArguments() {
    int order = random.nextInt(1, orderCount);
    int amount = ToolCatalog.MAX_EXEMPT_AMOUNT + random.nextInt(0, 1);
    ObjectNode arguments =
        random.isOneIn(2)
            ? Json.object().put("order", order).put("amount", amount)
            : Json.object().put("amount", BigDecimal.valueOf(amount * 10L, 1)).put("order", order);
    if (random.isOneIn(20)) {
      arguments.put(ToolCatalog.BOUND_ARGUMENT, "forged");
    }
    return random.isOneIn(2) ? arguments : TextNode.valueOf(arguments.toString());
  }

  /** Names any call whose id is in the prompt, whether or not it still awaits approval. */
  private JsonNode generateCancelArguments(ModelRequest request) {
    List<String> ids =
        request.messages().stream()
            .flatMap(message -> TOOL_CALL_ID.matcher(message.content()).results())
            .map(MatchResult::group)
            .collect(toList());
    return Json.object().put("id", ids.isEmpty() ? "none" : random.pickElement(ids));
  }

  private ToolUse generateInvalidUse() {
    Defect defect = random.pickValue(Defect.values());
    context.coverage.increment(defect);
    switch (defect) {
      case UNKNOWN_TOOL:
        return ToolUse.of(random.pickValue("delete_order", "not a name!"), generateArguments());
      case MALFORMED_ARGUMENTS:
        return ToolUse.of("charge", TextNode.valueOf("{\"order\": "));
      default:
        return ToolUse.of("charge", Json.object().put("order", "first"));
    }
  }
}
