package dev.lull.server.config;

import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.channel.chatwoot.ChatwootChannel;
import dev.lull.connectors.channel.slack.SlackChannel;
import dev.lull.connectors.channel.telegram.TelegramChannel;
import dev.lull.connectors.channel.whatsapp.WhatsAppChannel;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;

/** The values of a bot's {@code channel.type} that are chat services. Each has its own keys. */
public enum ChannelType {
  TELEGRAM {
    @Override
    public Channel readChannel(YamlSection section, HttpTransport transport) {
      return new TelegramChannel(
          transport,
          readUrl(section, TelegramChannel.URL),
          section.getRequiredString("token"),
          section.getOptional("secret").map(YamlValue::asNonBlankString).orElse(null),
          readGroups(section),
          readFormat(section));
    }
  },

  SLACK {
    @Override
    public Channel readChannel(YamlSection section, HttpTransport transport) {
      return new SlackChannel(
          transport,
          readUrl(section, SlackChannel.URL),
          section.getRequiredString("token"),
          section.getRequiredString("secret"),
          readGroups(section),
          section.getOptional("threads").map(YamlValue::asBoolean).orElse(true),
          readFormat(section));
    }
  },

  WHATSAPP {
    @Override
    public Channel readChannel(YamlSection section, HttpTransport transport) {
      return new WhatsAppChannel(
          transport,
          readUrl(section, WhatsAppChannel.URL),
          section.getRequiredString("token"),
          section.getRequiredString("secret"),
          section.getRequiredString("verify_token"),
          section.getRequiredString("phone_number_id"),
          readFormat(section));
    }
  },

  CHATWOOT {
    @Override
    public Channel readChannel(YamlSection section, HttpTransport transport) {
      return new ChatwootChannel(
          transport,
          section.getRequired("url").asUrl(),
          section.getRequiredString("token"),
          section.getRequiredString("secret"),
          readFormat(section));
    }
  };

  /** Creates the channel that {@code section} describes, without sending any request. */
  public abstract Channel readChannel(YamlSection section, HttpTransport transport);

  private static String readUrl(YamlSection section, String defaultUrl) {
    return section.getOptional("url").map(YamlValue::asUrl).orElse(defaultUrl);
  }

  private static ReplyFormat readFormat(YamlSection section) {
    return section
        .getOptional("format")
        .map(value -> value.asChoice(ReplyFormat.values()))
        .orElse(ReplyFormat.MARKDOWN);
  }

  private static Groups readGroups(YamlSection section) {
    return section
        .getOptional("groups")
        .map(value -> value.asChoice(Groups.values()))
        .orElse(Groups.ADDRESSED);
  }
}
