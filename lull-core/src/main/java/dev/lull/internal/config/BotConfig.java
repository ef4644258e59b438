package dev.lull.internal.config;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Bot;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A bot's validated configuration, which also validates its replies. */
public final class BotConfig extends FlowConfig implements OutputValidator {
  private final Bot bot;
  private final FallbackRules fallbackRules;
  private final @Nullable JsonTemplate systemTemplate;
  private final @Nullable FlowConfig transcriber;

  BotConfig(Bot bot) {
    super(ResourceName.of(ResourceName.Kind.BOT, bot.name()), bot, bot.channel());
    this.bot = bot;
    String template = bot.systemTemplate();
    Preconditions.checkSetting(
        template == null || bot.system() == null,
        "system_template",
        "system and system_template cannot both be set");
    this.systemTemplate = template == null ? null : JsonTemplate.compile(template);
    checkContextNames(
        systemTemplate == null ? List.of() : systemTemplate.listTopLevelNames(),
        bot.context().keySet());
    bot.context().values().forEach(this::registerTool);
    this.transcriber = bot.transcription().isEmpty() ? null : compileTranscriber(bot);
    this.fallbackRules =
        FallbackRules.compile(bot.fallbacks(), output -> validateReply(JsonBinding.toJson(output)));
  }

  /** A transcription is executed like a step that has the transcription models. */
  private static FlowConfig compileTranscriber(Bot bot) {
    try {
      Step<?, ?> step =
          Step.named(bot.name())
              .budget(Bot.TRANSCRIPTION_BUDGET)
              .retries(bot.retries())
              .backoff(bot.backoff())
              .holdFor(Duration.ZERO);
      for (Model model : bot.transcription()) {
        step = step.model(model);
      }
      return new StepConfig(step);
    } catch (LullException e) {
      throw e.withSetting("transcription");
    }
  }

  /** Returns the models and limits of transcriptions, or null if the bot has none. */
  public @Nullable FlowConfig getTranscriber() {
    return transcriber;
  }

  @Override
  public List<Model> getModels() {
    return Stream.concat(bot.models().stream(), bot.transcription().stream()).collect(toList());
  }

  @Override
  public boolean hasBackupFor(String model) {
    return super.hasBackupFor(model) || (transcriber != null && transcriber.hasBackupFor(model));
  }

  private static void checkContextNames(List<String> templateNames, Set<String> contextNames) {
    for (String name : templateNames) {
      String[] segments = name.split("\\.", -1);
      if (segments.length > 1 && segments[0].equals("context")) {
        Preconditions.checkSetting(
            contextNames.contains(segments[1]),
            "system_template",
            "the template uses "
                + ErrorMessages.quote(name)
                + ", but context has no such name"
                + ErrorMessages.formatSuggestion(segments[1], contextNames));
      }
    }
  }

  /** Returns the template of the system prompt, or null if there is none. */
  public @Nullable JsonTemplate getSystemTemplate() {
    return systemTemplate;
  }

  @Override
  public Map<String, Tool> getContextTools() {
    return bot.context();
  }

  public Bot getBot() {
    return bot;
  }

  /** Returns the resource name of the bot's channel, or null if it has none. */
  public @Nullable ResourceName getChannel() {
    return bot.channel() == null ? null : ResourceName.of(ResourceName.Kind.CHANNEL, bot.name());
  }

  /**
   * Returns the output of the first rule that matches the concatenated text of {@code messages}.
   */
  public Optional<String> findFallbackReply(Supplier<List<Message>> messages) {
    if (fallbackRules.isEmpty()) {
      return Optional.empty();
    }
    String text = messages.get().stream().map(Message::text).collect(joining("\n"));
    return fallbackRules.findMatch(TextNode.valueOf(text)).map(JsonNode::asText);
  }

  @Override
  public Answer validate(Answer answer) {
    JsonNode output = answer.output();
    if (output == null) {
      return answer;
    }
    Answer reply = Answer.json(validateReply(OutputValidator.stripReasoning(output)));
    return answer.pause() ? reply.thenPause() : reply;
  }

  private static JsonNode validateReply(JsonNode output) {
    Preconditions.checkArgument(
        output.isTextual() && !output.asText().isBlank(), "a bot's reply must be text");
    Preconditions.checkMaxSize(
        "the reply", output.asText().length(), Limits.MESSAGE_CHARS, "characters");
    return output;
  }
}
