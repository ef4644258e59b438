package dev.lull.server.config;

import dev.lull.Durations;
import dev.lull.Model;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.Channels.Files;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.model.ErrorRule;
import dev.lull.connectors.model.ProviderSettings;
import dev.lull.connectors.model.ProviderType;
import dev.lull.server.config.FlowRegistry.ChatSupport;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import dev.lull.spi.Provider;
import dev.lull.view.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the entries of {@code models}. */
final class ModelReader {
  private static final Pattern RATE = Pattern.compile("(\\d{1,9})\\h*/\\h*([\\d.]*)\\h*([a-z]+)");
  private static final ProviderType[] PROVIDERS = {
    ProviderType.OPENAI, ProviderType.ANTHROPIC, ProviderType.GEMINI, ProviderType.HTTP
  };
  private static final ProviderType[] OPENAI_APIS = {
    ProviderType.OPENAI, ProviderType.OPENAI_RESPONSES
  };

  private final HttpTransport transport;
  private final Channels channels;
  private final Map<String, ProviderType> providerTypes = new HashMap<>();

  ModelReader(HttpTransport transport, Channels channels) {
    this.transport = transport;
    this.channels = channels;
  }

  Model readModel(String name, YamlSection section) {
    ProviderType type = readProviderType(section);
    providerTypes.put(name, type);
    Provider provider = type.create(transport, readProviderSettings(type, section));
    Model model = Model.async(name, channels.around(provider, readAttachmentMode(type, section)));
    model = section.applyValue(model, "timeout", YamlValue::asDuration, Model::timeout);
    model =
        section.applyValue(
            model, "first_token_timeout", YamlValue::asDuration, Model::firstTokenTimeout);
    model = section.applyValue(model, "idle_timeout", YamlValue::asDuration, Model::idleTimeout);
    model = section.applyValue(model, "linger", YamlValue::asDuration, Model::linger);
    model = section.applyValue(model, "concurrency", YamlValue::asInt, Model::concurrency);
    model = section.applyValue(model, "rate", value -> value, ModelReader::withRate);
    return section.applyValue(model, "price", value -> value, ModelReader::withPrice);
  }

  /** Returns the chat request support of the models read so far. */
  ChatSupport getChatSupport() {
    return (model, chat) ->
        Objects.requireNonNull(providerTypes.get(model)).findUnsupportedChatFields(chat);
  }

  /** Whether {@code model}, which this reader has read, can transcribe audio. */
  boolean supportsTranscription(Model model) {
    return Objects.requireNonNull(providerTypes.get(model.name())).supportsTranscription();
  }

  /** Only an {@code openai} model reads {@code api}, so it is an unknown key on any other. */
  private static ProviderType readProviderType(YamlSection section) {
    ProviderType type = section.getRequired("provider").asChoice(PROVIDERS);
    if (type != ProviderType.OPENAI) {
      return type;
    }
    return section
        .getOptional("api")
        .map(
            api ->
                api.asChoice(
                    OPENAI_APIS, choice -> choice == ProviderType.OPENAI ? "chat" : "responses"))
        .orElse(type);
  }

  private static ProviderSettings readProviderSettings(ProviderType type, YamlSection section) {
    section.getRequired(type == ProviderType.HTTP ? "url" : "model");
    ProviderSettings.Builder settings = ProviderSettings.builder();
    section.getOptional("url").map(YamlValue::asUrl).ifPresent(settings::url);
    section.getOptional("model").map(YamlValue::asNonBlankString).ifPresent(settings::model);
    // May be empty, so that "${KEY:-}" also works for a local model that needs no key.
    section.applyValue(
        settings, "api_key", key -> key.asString().strip(), ProviderSettings.Builder::apiKey);
    section.getOptional("secret").map(YamlValue::asNonBlankString).ifPresent(settings::secret);
    section.applyValue(settings, "params", YamlValue::asJson, ProviderSettings.Builder::params);
    section.getOptional("images").map(YamlValue::asBoolean).ifPresent(settings::images);
    section
        .getOptional("structured_output")
        .map(YamlValue::asBoolean)
        .ifPresent(settings::structuredOutput);
    section.getOptional("errors").map(ModelReader::readErrorRules).ifPresent(settings::errors);
    return settings.build();
  }

  private static Files readAttachmentMode(ProviderType type, YamlSection section) {
    if (type == ProviderType.HTTP) {
      return Files.LINKS;
    }
    return section.getOptional("images").map(YamlValue::asBoolean).orElse(true)
        ? Files.IMAGES
        : Files.NAMED;
  }

  private static List<ErrorRule> readErrorRules(YamlValue rules) {
    return rules.asList().stream()
        .map(rule -> rule.readSection(ModelReader::readErrorRule))
        .collect(Collectors.toList());
  }

  private static ErrorRule readErrorRule(YamlSection section) {
    Integer status = section.getOptional("status").map(YamlValue::asInt).orElse(null);
    String pattern = section.getOptional("when").map(YamlValue::asString).orElse(null);
    Outcome outcome = section.getRequired("class").asChoice(Outcome.values());
    section.rejectUnknownKeys();
    return ErrorRule.of(status, pattern, outcome);
  }

  private static Model withRate(Model model, YamlValue value) {
    Matcher rate = RATE.matcher(value.asNonBlankString());
    if (!rate.matches()) {
      throw value.newError("expected calls in a period, like 500/m or 10/30s");
    }
    String periodCount = rate.group(2).isEmpty() ? "1" : rate.group(2);
    return model.rate(
        Integer.parseInt(rate.group(1)), Durations.parse(periodCount + rate.group(3)));
  }

  private static Model withPrice(Model model, YamlValue price) {
    return price.readSection(
        section ->
            section.applyValue(
                model.price(
                    section.getRequired("input").asDecimal(),
                    section.getRequired("output").asDecimal()),
                "cached_input",
                YamlValue::asDecimal,
                Model::cachedInputPrice));
  }
}
