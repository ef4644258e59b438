package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adapts a request's token limit and sampling fields to what one Claude model accepts. */
final class AnthropicParameters {
  /** Includes thinking, which recent models do by default. */
  private static final int DEFAULT_MAX_TOKENS = 16_000;

  /** The limit of the oldest models, and the minimum left for an answer after a thinking budget. */
  private static final int LEGACY_MAX_TOKENS = 4096;

  private static final Pattern BEFORE_3_7 = Pattern.compile("claude-3(?![-.]7)");

  /** Later models reject sampling fields, and an unknown name may be an alias of one. */
  private static final Pattern UP_TO_4_6 =
      Pattern.compile("claude-(3|(opus|sonnet|haiku)-4([-.][0-6](?!\\d)|[-@]\\d{8}|$))");

  private final int thinkingBudgetTokens;
  private final int defaultMaxTokens;
  private final boolean forwardsSampling;

  /** {@code params} are the configured fields, which are merged into the request afterwards. */
  AnthropicParameters(String model, JsonNode params) {
    this.thinkingBudgetTokens = params.at("/thinking/budget_tokens").asInt();
    this.defaultMaxTokens =
        BEFORE_3_7.matcher(model).find()
            ? LEGACY_MAX_TOKENS
            : Math.max(DEFAULT_MAX_TOKENS, thinkingBudgetTokens + LEGACY_MAX_TOKENS);
    boolean isThinkingEnabled =
        params.hasNonNull("thinking") && !params.at("/thinking/type").asText().equals("disabled");
    this.forwardsSampling =
        UP_TO_4_6.matcher(model).find()
            && !isThinkingEnabled
            && Stream.of("temperature", "top_p").noneMatch(params::hasNonNull);
  }

  /** Adjusts {@code body}, which already holds the fields of any chat request. */
  void applyTo(ObjectNode body) {
    JsonNode maxTokens = body.path("max_tokens");
    if (maxTokens.isMissingNode()) {
      body.put("max_tokens", defaultMaxTokens);
    } else if (maxTokens.isInt() && maxTokens.intValue() <= thinkingBudgetTokens) {
      // The API requires max_tokens to exceed the budget, which the caller does not know.
      body.put("max_tokens", thinkingBudgetTokens + maxTokens.intValue());
    }
    if (!forwardsSampling) {
      body.remove(List.of("temperature", "top_p"));
    } else if (body.has("temperature")) {
      // Claude 4 rejects the two together, and the range ends at 1 where OpenAI's ends at 2.
      body.remove("top_p");
      if (body.path("temperature").asDouble() > 1) {
        body.put("temperature", 1);
      }
    }
  }
}
