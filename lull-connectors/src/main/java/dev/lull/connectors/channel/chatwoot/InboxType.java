package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.internal.channel.ChannelStates;

/**
 * The message size limit of the inbox behind a conversation. Chatwoot accepts a longer message, and
 * the inbox then rejects it. Only webhooks name the inbox, so its type is kept as channel state.
 */
enum InboxType {
  /** Counts UTF-8 bytes. */
  INSTAGRAM(1000),
  FACEBOOK(2000),
  LINE(2000),
  TWILIO(1600),
  SMS(320),
  /** The limit of the WhatsApp and Telegram inboxes. All remaining inboxes accept more. */
  OTHER(ChatwootChannel.MAX_MESSAGE_CHARS);

  private static final String STATE_FIELD = "inbox_type";

  private final int maxSize;

  InboxType(int maxSize) {
    this.maxSize = maxSize;
  }

  /** Returns an update that stores the type, given a webhook's {@code conversation} object. */
  static Update recordType(String conversationId, JsonNode conversation) {
    String name = parseType(conversation).name();
    return new Update(
        conversationId,
        handle ->
            handle
                .channelState()
                .update(ChannelStates.TIME_TO_LIVE, state -> state.put(STATE_FIELD, name)));
  }

  /** Before the first webhook, assumes the lowest limit at which an inbox rejects a message. */
  static InboxType readType(ObjectNode channelState) {
    return valueOf(channelState.path(STATE_FIELD).asText(INSTAGRAM.name()));
  }

  int getMaxSize() {
    return maxSize;
  }

  int measureSize(String content) {
    return this == INSTAGRAM ? content.getBytes(UTF_8).length : content.length();
  }

  private static InboxType parseType(JsonNode conversation) {
    switch (readText(conversation, "channel")) {
      case "Channel::Instagram":
        return INSTAGRAM;
      case "Channel::FacebookPage":
        String type = readText(conversation.path("additional_attributes"), "type");
        return type.equals("instagram_direct_message") ? INSTAGRAM : FACEBOOK;
      case "Channel::Line":
        return LINE;
      case "Channel::TwilioSms":
        return TWILIO;
      case "Channel::Sms":
        return SMS;
      default:
        return OTHER;
    }
  }
}
