package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Message;
import java.util.Set;

/** The fields of one message event that decide whether and where it is stored. */
final class SlackEvent {

  /** What happened to the message. */
  enum Action {
    POSTED,
    EDITED,
    /** Slack changed it, for example by adding a link preview. */
    REFRESHED,
    DELETED
  }

  private static final Set<String> TYPES = Set.of("message", "app_mention");
  private static final Set<String> USER_SUBTYPES =
      Set.of("", "file_share", "thread_broadcast", "me_message");

  private final JsonNode event;
  private final JsonNode message;
  private final Action action;
  private final String botUserId;

  SlackEvent(JsonNode envelope) {
    this.event = envelope.path("event");
    this.botUserId =
        streamItems(envelope.path("authorizations"))
            .filter(authorization -> authorization.path("is_bot").asBoolean())
            .map(authorization -> readText(authorization, "user_id"))
            .findFirst()
            .orElse("");
    String subtype = readText(event, "subtype");
    // Deleting a message that has replies changes it to a tombstone.
    boolean isTombstone = readText(event.path("message"), "subtype").equals("tombstone");
    if (subtype.equals("message_deleted") || isTombstone) {
      this.message = event.path("previous_message");
      this.action = Action.DELETED;
    } else if (subtype.equals("message_changed")) {
      this.message = event.path("message");
      this.action = isNewEdit(event) ? Action.EDITED : Action.REFRESHED;
    } else {
      // Editing a mention repeats its app_mention event.
      this.message = event;
      this.action = event.has("edited") ? Action.EDITED : Action.POSTED;
    }
  }

  Action getAction() {
    return action;
  }

  String getChannelId() {
    return readText(event, "channel");
  }

  String getUserId() {
    return readText(message, "user");
  }

  String getTs() {
    return readText(message, "ts");
  }

  /** Returns the message's own {@code ts} if it is at the top level. */
  String getThreadTs() {
    return message.path("thread_ts").asText(getTs());
  }

  boolean isTopLevel() {
    return getThreadTs().equals(getTs());
  }

  boolean isDirect() {
    return readText(event, "channel_type").equals("im") || getChannelId().startsWith("D");
  }

  boolean isMessageFromPerson() {
    return TYPES.contains(readText(event, "type"))
        && getTs().matches("[0-9]+\\.[0-9]+")
        && USER_SUBTYPES.contains(readText(message, "subtype"))
        && !message.hasNonNull("bot_id")
        && !Set.of("", "USLACKBOT").contains(getUserId())
        && !getUserId().equals(botUserId);
  }

  boolean addressesBot() {
    if (isDirect() || readText(event, "type").equals("app_mention")) {
      return true;
    }
    return !botUserId.isEmpty()
        && (SlackMarkup.mentionsUser(readText(message, "text"), botUserId)
            || readText(message, "parent_user_id").equals(botUserId));
  }

  boolean startsWithMention() {
    return readText(message, "text").startsWith("<@");
  }

  Message readMessage(String messageId) {
    return new SlackMessageMapper(botUserId).readMessage(message, messageId);
  }

  private static boolean isNewEdit(JsonNode event) {
    JsonNode edited = event.at("/message/edited");
    return edited.isObject()
        && !(edited.equals(event.at("/previous_message/edited"))
            && event.at("/message/text").equals(event.at("/previous_message/text")));
  }
}
