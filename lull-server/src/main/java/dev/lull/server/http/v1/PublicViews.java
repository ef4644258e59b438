package dev.lull.server.http.v1;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ConversationView;
import java.util.Optional;
import java.util.Set;

/**
 * What a conversation token may read. It copies the permitted fields, so that a new field or event
 * type stays hidden until it is added here.
 */
final class PublicViews {
  private static final Set<ConversationEvent.Type> PUBLIC_TYPES =
      Set.of(
          ConversationEvent.Type.MESSAGE,
          ConversationEvent.Type.EDITED,
          ConversationEvent.Type.DELETED,
          ConversationEvent.Type.REPLY);

  private PublicViews() {}

  static ObjectNode describeConversation(ConversationView view) {
    ObjectNode json =
        Json.object()
            .put("bot", view.summary().bot())
            .put("conversation", view.summary().conversation());
    ArrayNode messages = json.putArray("messages");
    ArrayNode events = json.putArray("events");
    for (ConversationEvent event : view.events()) {
      describeEvent(event).ifPresent(events::add);
    }
    events.forEach(event -> Optional.ofNullable(event.get("message")).ifPresent(messages::add));
    return json.put("earlier", view.earlier());
  }

  /** Returns empty if the event is hidden. */
  static Optional<ObjectNode> describeEvent(ConversationEvent event) {
    if (!PUBLIC_TYPES.contains(event.type())) {
      return Optional.empty();
    }
    ObjectNode json = selectFields(event, "id", "type", "at", "ref", "edited_at", "deleted_at");
    Message message = event.message();
    return Optional.of(message == null ? json : json.set("message", describeMessage(message)));
  }

  private static ObjectNode describeMessage(Message message) {
    ObjectNode json = selectFields(message, "id", "role", "text", "sent_at", "attachments");
    Person sender = message.sender();
    if (sender != null) {
      boolean isUser = message.role() == Message.Role.USER;
      json.set(
          "sender", isUser ? selectFields(sender, "id", "name") : selectFields(sender, "name"));
    }
    return json;
  }

  private static ObjectNode selectFields(Object value, String... names) {
    return ((ObjectNode) JsonCodec.toTree(value)).retain(names);
  }
}
