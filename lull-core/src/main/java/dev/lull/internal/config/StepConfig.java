package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.lull.LullException;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.ChatMessage;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** A step's validated configuration. */
public final class StepConfig extends FlowConfig {
  private final Step<?, ?> step;
  private final @Nullable JsonTemplate prompt;
  private final StepOutputValidator validator;
  private final FallbackRules fallbackRules;

  StepConfig(Step<?, ?> step) {
    super(ResourceName.of(ResourceName.Kind.STEP, step.name()), step, null);
    String template = step.prompt();
    Preconditions.checkSetting(
        findTool(Tool.HANDOFF.name()) == null,
        "tools",
        "handoff is for bots only; a step has review");
    this.step = step;
    this.prompt = template == null ? null : JsonTemplate.compile(template);
    this.validator = new StepOutputValidator(step.outputType(), step.schema());
    Preconditions.checkSetting(
        !step.streaming() || !validator.expectsJson(),
        "streaming",
        "streaming cannot be set with a schema or a typed output, which is validated whole");
    Preconditions.checkSetting(
        !step.streaming() || step.review() == Step.Review.NEVER,
        "streaming",
        "streaming cannot be set with review, which withholds the output until it is approved");
    this.fallbackRules =
        FallbackRules.compile(
            step.fallbacks(), output -> validator.validateOutput(JsonBinding.toJson(output)));
  }

  public Step<?, ?> getStep() {
    return step;
  }

  /**
   * Creates the validator of one run. It compiles nothing and never throws, so a transaction may
   * call it.
   */
  public StepOutputValidator createValidator(
      @Nullable JsonNode callerSchema, JsonNode input, boolean chat) {
    return new StepOutputValidator(validator, callerSchema, chat ? input.path("tools") : null);
  }

  /**
   * Returns the prompt messages for {@code input}.
   *
   * @throws LullException if {@code input} lacks a variable, or rendering exceeds a limit
   */
  public List<ChatMessage> renderPrompt(JsonNode input, boolean chat) {
    if (chat) {
      return OpenAiMessageParser.parseMessages(input);
    }
    String text =
        prompt != null
            ? prompt.render(input)
            : input.isTextual() ? input.asText() : input.toString();
    return List.of(ChatMessage.of(ChatMessage.Role.USER, text));
  }

  /** Whether a person must approve an output from {@code source}. */
  public boolean needsReview(String source) {
    return step.review() == Step.Review.ALWAYS
        || (step.review() == Step.Review.FALLBACK && source.equals(Run.FALLBACK));
  }

  /**
   * Queued or throttled work waits for an outage to end. New work gets a fallback output at once.
   */
  public Duration getFallbackDelay(boolean isQueuedOrThrottled) {
    return isQueuedOrThrottled ? step.holdFor() : Duration.ZERO;
  }

  /** Returns the output of the first matching rule, if {@code validator} accepts it. */
  public Optional<JsonNode> findFallbackOutput(
      JsonNode input, boolean chat, StepOutputValidator validator) {
    return fallbackRules
        .findMatch(chat ? extractUserMessages(input) : input)
        .filter(output -> validator.findErrors(output).isEmpty());
  }

  /** Rules must not match prompt text, which is what a chat request's other messages are. */
  private static JsonNode extractUserMessages(JsonNode chatRequest) {
    ArrayNode userMessages = JsonNodeFactory.instance.arrayNode();
    for (ChatMessage message : OpenAiMessageParser.parseMessages(chatRequest)) {
      if (message.role() == ChatMessage.Role.USER) {
        userMessages.add(message.content());
      }
    }
    return userMessages;
  }
}
