package dev.lull.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Fallback;
import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Reads the entries of {@code bots} and {@code steps}. */
final class FlowReader {
  private final Map<String, Model> models;
  private final ModelReader modelReader;
  private final Map<String, Tool> tools;
  private final Map<String, Destination> destinations;
  private final DestinationReader destinationReader;

  FlowReader(
      Map<String, Model> models,
      ModelReader modelReader,
      Map<String, Tool> tools,
      Map<String, Destination> destinations,
      DestinationReader destinationReader) {
    this.models = models;
    this.modelReader = modelReader;
    this.tools = tools;
    this.destinations = destinations;
    this.destinationReader = destinationReader;
  }

  Bot readBot(String name, YamlSection section) {
    Bot bot = applyCommonOptions(Bot.named(name), section, YamlValue::asString);
    if (section.getOptional("system_template").isEmpty()) {
      section.rejectKeys("needs a system_template, which shows it to the model", "context");
    }
    bot = section.applyValue(bot, "system_template", YamlValue::asString, Bot::systemTemplate);
    bot =
        section.applyEntries(
            bot, "context", value -> value.resolveReference("tool", tools), Bot::context);
    bot = section.applyValue(bot, "timezone", YamlValue::asTimeZone, Bot::timezone);
    bot = section.applyValue(bot, "window", YamlValue::asDuration, Bot::window);
    bot = section.applyValue(bot, "max_wait", YamlValue::asDuration, Bot::maxWait);
    bot = section.applyValue(bot, "max_discards", FlowReader::readMaxDiscards, Bot::maxDiscards);
    bot = section.applyValue(bot, "head_start", YamlValue::asBoolean, Bot::headStart);
    bot = section.applyValue(bot, "history", YamlValue::asInt, Bot::history);
    bot = section.applyValue(bot, "history_chars", YamlValue::asInt, Bot::historyChars);
    bot =
        section.applyItems(
            bot, "transcription", this::resolveTranscriptionModel, Bot::transcription);
    bot =
        section.applyValue(
            bot, "conversation_rate", value -> value, FlowReader::applyConversationRate);
    bot = section.applyValue(bot, "resume_after", YamlValue::asDuration, Bot::resumeAfter);
    return section.applyValue(bot, "channel", value -> value, destinationReader::readChannel);
  }

  private static Bot applyConversationRate(Bot bot, YamlValue rate) {
    return rate.asString().equals("unlimited")
        ? bot.unlimitedConversationRate()
        : rate.applyRate(bot::conversationRate);
  }

  Step<JsonNode, JsonNode> readStep(String name, YamlSection section) {
    // Without a schema the output is text, even if it looks like a number.
    boolean hasSchema = section.getOptional("schema").isPresent();
    Function<YamlValue, Object> outputReader = hasSchema ? YamlValue::asJson : YamlValue::asString;
    Step<JsonNode, JsonNode> step = applyCommonOptions(Step.named(name), section, outputReader);
    section.rejectKeys(
        "applies only to a bot; a step's template is its prompt",
        "system_template",
        "context",
        "timezone");
    step = section.applyValue(step, "prompt", YamlValue::asString, Step::prompt);
    step = section.applyValue(step, "schema", SchemaReader::readSchema, Step::schema);
    step = section.applyValue(step, "repairs", YamlValue::asInt, Step::repairs);
    return section.applyValue(
        step, "review", value -> value.asChoice(Step.Review.values()), Step::review);
  }

  private <F extends Flow<F>> F applyCommonOptions(
      F base, YamlSection section, Function<YamlValue, Object> outputReader) {
    section.getRequired("models");
    F flow =
        section.applyItems(
            base, "models", value -> value.resolveReference("model", models), F::model);
    flow = section.applyValue(flow, "system", YamlValue::asString, F::system);
    flow = section.applyValue(flow, "budget", YamlValue::asDuration, F::budget);
    flow = section.applyValue(flow, "retries", YamlValue::asInt, F::retries);
    flow = section.applyValue(flow, "backoff", YamlValue::asDuration, F::backoff);
    flow = section.applyValue(flow, "hold_for", YamlValue::asDuration, F::holdFor);
    flow = section.applyValue(flow, "streaming", YamlValue::asBoolean, F::streaming);
    flow = section.applyValue(flow, "spend_limit", SpendLimitReader::readLimit, F::spendLimit);
    flow = section.applyItems(flow, "tools", this::resolveTool, F::tool);
    flow = section.applyValue(flow, "max_tool_rounds", YamlValue::asInt, F::maxToolRounds);
    flow =
        section.applyItems(
            flow,
            "fallback",
            item -> item.readSection(rule -> readFallbackRule(rule, outputReader)),
            F::fallback);
    return section.applyItems(
        flow,
        "notify",
        item -> NotificationReader.readNotification(item, destinations),
        (target, notification) -> target.notify(notification));
  }

  private Model resolveTranscriptionModel(YamlValue name) {
    Model model = name.resolveReference("model", models);
    if (!modelReader.supportsTranscription(model)) {
      throw name.newError(
          "model " + model.name() + " cannot transcribe audio; its provider must be openai");
    }
    return model;
  }

  private Tool resolveTool(YamlValue name) {
    Map<String, Tool> candidates = new LinkedHashMap<>(tools);
    candidates.put(Tool.HANDOFF.name(), Tool.HANDOFF);
    return name.resolveReference("tool", candidates);
  }

  private static Fallback readFallbackRule(
      YamlSection section, Function<YamlValue, Object> outputReader) {
    Fallback rule = Fallback.to(outputReader.apply(section.getRequired("output")));
    rule = section.applyValue(rule, "when", YamlValue::asString, Fallback::when);
    return section.applyValue(rule, "field", YamlValue::asNonBlankString, Fallback::field);
  }

  private static int readMaxDiscards(YamlValue value) {
    return value.asNonBlankString().equalsIgnoreCase("unlimited") ? Bot.UNLIMITED : value.asInt();
  }
}
