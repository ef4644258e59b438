package dev.lull.internal.conversation.prompt;

import static java.util.Objects.requireNonNull;

import dev.lull.Message;
import dev.lull.Person;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Labels each message with its sender, if a prompt has several senders. */
public final class SenderLabels {
  private static final Pattern LINE_BREAK = Pattern.compile("\\R");
  private static final Pattern FORBIDDEN_LABEL_CHARS = Pattern.compile("[\\v\\h:()]+");

  /** The label of each user, by identity. */
  private final Map<String, String> labels = new HashMap<>();

  SenderLabels(List<Message> messages) {
    messages.forEach(this::registerSender);
  }

  private void registerSender(Message message) {
    Person sender = message.sender();
    if (message.role() != Message.Role.USER
        || sender == null
        || labels.containsKey(getIdentity(sender))) {
      return;
    }
    String name = getDisplayName(sender);
    String label = name;
    for (int suffix = 2; labels.containsValue(label); suffix++) {
      label = name + " (" + suffix + ")";
    }
    labels.put(getIdentity(sender), label);
  }

  /** Returns a text that is equal for the messages of one author. */
  public static String getIdentity(@Nullable Person person) {
    if (person == null) {
      return "";
    }
    return person.id() != null ? "id " + person.id() : "name " + person.name();
  }

  private static String getDisplayName(@Nullable Person person) {
    String rawName = person == null ? null : person.name() != null ? person.name() : person.id();
    String sanitized =
        rawName == null ? "" : FORBIDDEN_LABEL_CHARS.matcher(rawName).replaceAll(" ").strip();
    return sanitized.isEmpty() ? "Someone" : sanitized;
  }

  /** The text, after its author's label if one is needed. */
  String addLabel(Message message, String text) {
    Person sender = message.sender();
    if (message.role() == Message.Role.STAFF) {
      return formatLine(getDisplayName(sender) + " (staff)", text);
    }
    if (message.role() == Message.Role.ASSISTANT || labels.size() < 2) {
      return text;
    }
    return formatLine(
        sender == null ? getDisplayName(null) : requireNonNull(labels.get(getIdentity(sender))),
        text);
  }

  /** Indents continuation lines, so that a sender cannot forge another sender's label. */
  private static String formatLine(String label, String text) {
    return label + ": " + LINE_BREAK.matcher(text).replaceAll("\n  ");
  }
}
