package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the prompt of a request in OpenAI's chat format. */
public final class OpenAiMessageParser {
  private static final Map<String, Role> ROLES =
      Map.of(
          "system", Role.SYSTEM,
          "developer", Role.SYSTEM,
          "user", Role.USER,
          "assistant", Role.ASSISTANT,
          "tool", Role.USER,
          "function", Role.USER);

  private static final Pattern DATA_URL = Pattern.compile("data:([\\w.+-]+/[\\w.+-]+)[;,]");

  private OpenAiMessageParser() {}

  /**
   * Returns the request's messages, in order.
   *
   * @throws LullException naming the JSON path, if they are missing, empty or malformed
   */
  public static List<ChatMessage> parseMessages(JsonNode openAiChatRequest) {
    JsonNode messageArray = openAiChatRequest.path("messages");
    Preconditions.checkArgument(
        messageArray.isArray() && !messageArray.isEmpty(),
        "messages must be a list of one or more messages");
    List<ChatMessage> messages = new ArrayList<>();
    for (JsonNode message : messageArray) {
      messages.add(parseMessage(message, "messages[" + messages.size() + "]"));
    }
    return List.copyOf(messages);
  }

  private static ChatMessage parseMessage(JsonNode message, String path) {
    String roleName = getString(message, "role", path);
    Role role = ROLES.get(roleName);
    if (role == null) {
      throw LullException.invalid(
          path
              + ".role must be system, developer, user, assistant, tool or function, not "
              + ErrorMessages.quote(roleName));
    }
    JsonNode content = message.path("content");
    if (content.isArray()) {
      return parseParts(role, content, path + ".content");
    }
    if (message.hasNonNull("content") && !content.isTextual()) {
      throw LullException.invalid(path + ".content must be a string or a list of parts");
    }
    return ChatMessage.of(role, content.asText(""));
  }

  private static ChatMessage parseParts(Role role, JsonNode parts, String contentPath) {
    StringJoiner text = new StringJoiner("\n");
    List<Attachment> images = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      JsonNode part = parts.get(i);
      String path = contentPath + "[" + i + "]";
      String type = getString(part, "type", path);
      if (type.equals("image_url")) {
        images.add(parseImage(part, path));
      } else if (type.equals("text") || type.equals("refusal")) {
        text.add(getString(part, type, path));
      } else {
        throw LullException.invalid(
            path + ".type must be text or image_url, not " + ErrorMessages.quote(type));
      }
    }
    return ChatMessage.of(role, text.toString(), images);
  }

  /** Some clients send {@code image_url} as a string instead of an object. */
  private static Attachment parseImage(JsonNode part, String path) {
    JsonNode image = part.path("image_url");
    String url =
        image.isTextual() ? image.textValue() : getString(image, "url", path + ".image_url");
    Preconditions.checkArgument(!url.isBlank(), path + ".image_url has an empty url");
    Matcher dataUrl = DATA_URL.matcher(url);
    return Attachment.of("image", dataUrl.lookingAt() ? dataUrl.group(1) : null, url, null);
  }

  private static String getString(JsonNode object, String key, String path) {
    if (!object.isObject()) {
      throw LullException.invalid(path + " must be an object");
    }
    if (!object.path(key).isTextual()) {
      throw LullException.invalid(path + "." + key + " must be a string");
    }
    return object.get(key).textValue();
  }
}
