package dev.lull.server.config;

import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Destination.WhenUnsure;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.webhook.SlackWebhookSender;
import dev.lull.connectors.webhook.WebhookSender;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Reads the entries of {@code destinations}, and each bot's {@code channel}. */
final class DestinationReader {
  private final Map<String, BiFunction<String, YamlSection, Destination>> destinationTypes =
      new TreeMap<>(Map.of("webhook", this::readWebhook, "slack", this::readSlackWebhook));
  private final Map<String, BiFunction<Bot, YamlSection, Bot>> channelTypes = new TreeMap<>();
  private final HttpTransport transport;

  DestinationReader(HttpTransport transport, Channels channels, InstanceCache instances) {
    this.transport = transport;
    channelTypes.put(
        "webhook",
        (bot, section) ->
            bot.channel(applyCommonOptions(readWebhook(bot.name(), section), section)));
    for (ChannelType channelType : ChannelType.values()) {
      channelTypes.put(
          channelType.name().toLowerCase(Locale.ROOT),
          (bot, section) ->
              channels.connect(
                  bot,
                  instances.reuseIfUnchanged(
                      section, Channel.class, channelType.readChannel(section, transport)),
                  destination -> applyCommonOptions(destination, section)));
    }
  }

  Destination readDestination(String name, YamlSection section) {
    Destination destination =
        section.getRequired("type").resolveReference("type", destinationTypes).apply(name, section);
    return applyCommonOptions(destination, section);
  }

  Bot readChannel(Bot bot, YamlValue channel) {
    return channel.readSection(
        section ->
            section.getRequired("type").resolveReference("type", channelTypes).apply(bot, section));
  }

  /** Reads the keys that every type has. */
  private static Destination applyCommonOptions(Destination base, YamlSection section) {
    Destination destination =
        section.applyValue(base, "retry_for", YamlValue::asDuration, Destination::retryFor);
    destination =
        section.applyValue(destination, "timeout", YamlValue::asDuration, Destination::timeout);
    destination =
        section.applyValue(destination, "concurrency", YamlValue::asInt, Destination::concurrency);
    return section.applyValue(
        destination,
        "when_unsure",
        value -> value.asChoice(WhenUnsure.values()),
        Destination::whenUnsure);
  }

  private Destination readWebhook(String name, YamlSection section) {
    String url = section.getRequired("url").asUrl();
    String secret = section.getOptional("secret").map(YamlValue::asNonBlankString).orElse(null);
    return Destination.async(name, new WebhookSender(transport, url, secret));
  }

  private Destination readSlackWebhook(String name, YamlSection section) {
    return Destination.async(
            name, new SlackWebhookSender(transport, section.getRequired("url").asUrl()))
        .whenUnsure(WhenUnsure.DEAD_LETTER)
        .splitAt(SlackWebhookSender.MESSAGE_CHARS);
  }
}
