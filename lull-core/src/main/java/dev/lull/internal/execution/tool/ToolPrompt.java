package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.internal.config.ToolConfig;
import dev.lull.internal.config.ToolSignature;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools and rounds of one model attempt. It holds only snapshots, for use after the commit. */
public final class ToolPrompt {
  private static final ToolSignature CANCEL_SIGNATURE =
      new ToolSignature(
          Tool.CANCEL_TOOL_NAME,
          "Cancels a tool call that awaits approval. Use it when the user withdraws or changes the request.",
          Json.parse(
              "{\"required\": [\"id\"], \"properties\": {\"id\": {\"type\": \"string\", \"description\": \"The id in the pending call's result.\"}}}"),
          Set.of());

  private final List<ToolConfig> tools;
  private final boolean offersCancellation;
  private final Map<ToolRound, List<CallSnapshot>> rounds;
  private final boolean mayCallTools;

  ToolPrompt(
      List<ToolConfig> tools,
      boolean offersCancellation,
      Map<ToolRound, List<CallSnapshot>> rounds,
      boolean mayCallTools) {
    this.tools = tools;
    this.offersCancellation = offersCancellation;
    this.rounds = rounds;
    this.mayCallTools = mayCallTools;
  }

  public long getSizeChars() {
    long sizeChars = 0;
    for (Map.Entry<ToolRound, List<CallSnapshot>> round : rounds.entrySet()) {
      JsonNode state = round.getKey().providerState;
      sizeChars +=
          round.getKey().text.length() + (state == null ? 0 : JsonNodes.estimateSizeChars(state));
      sizeChars += round.getValue().stream().mapToLong(CallSnapshot::getSizeChars).sum();
    }
    return sizeChars;
  }

  public List<ToolConfig> getTools() {
    return tools;
  }

  /**
   * Adds the tools and the rounds to {@code request}, for {@code model}. {@code available} lacks
   * the tools whose definition is unknown.
   */
  public ToolOffer createOffer(ModelRequest request, String model, List<ToolSignature> available) {
    List<ToolSignature> signatures = new ArrayList<>(available);
    if (offersCancellation) {
      signatures.add(CANCEL_SIGNATURE);
    }
    List<ToolDefinition> definitions = new ArrayList<>();
    for (ToolSignature signature : signatures) {
      ToolDefinition shared = signature.getDefinition();
      definitions.add(
          ToolDefinition.of(shared.name(), shared.description(), shared.parameters().deepCopy()));
    }
    List<ChatMessage> input =
        request.messages().subList(0, request.messages().size() - request.repair().size());
    List<ChatMessage> roundMessages = new ArrayList<>();
    // Providers sign their state together with all that precedes it, and reject it after a change.
    String digest = EntityKey.computeDigest(model + definitions + input);
    for (Map.Entry<ToolRound, List<CallSnapshot>> round : rounds.entrySet()) {
      List<ChatMessage> messages =
          renderRound(round.getKey(), round.getValue(), digest, roundMessages.size());
      roundMessages.addAll(messages);
      digest = EntityKey.computeDigest(digest + messages);
    }
    ModelRequest extended =
        request.toBuilder()
            .tools(List.copyOf(definitions))
            .mayCallTools(mayCallTools)
            .toolMessages(concat(request.toolMessages(), roundMessages))
            .messages(concat(concat(input, roundMessages), request.repair()))
            .build();
    return new ToolOffer(extended, signatures, request.repair().isEmpty() ? digest : "");
  }

  private static List<ChatMessage> renderRound(
      ToolRound round, List<CallSnapshot> calls, String promptDigest, int messageIndex) {
    List<ToolUse> uses = new ArrayList<>();
    List<ChatMessage> messages = new ArrayList<>();
    for (CallSnapshot call : calls) {
      ToolUse use = call.toUse("/" + (messageIndex + uses.size()), false);
      uses.add(use);
      messages.add(call.toResult(use));
    }
    JsonNode state =
        round.promptDigest.equals(promptDigest)
            ? JsonNodes.copyNullable(round.providerState)
            : null;
    messages.add(0, ChatMessage.ofToolUses(round.text, uses, state));
    return messages;
  }

  private static List<ChatMessage> concat(List<ChatMessage> first, List<ChatMessage> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toUnmodifiableList());
  }
}
