package dev.lull.server.config;

import dev.lull.Destination;
import dev.lull.Notification;
import dev.lull.Notification.Topic;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.util.Map;

/** Reads the items of {@code notify} in a bot, step or workflow. */
final class NotificationReader {
  private NotificationReader() {}

  static Notification readNotification(YamlValue item, Map<String, Destination> destinations) {
    return item.readSection(section -> readSection(section, destinations));
  }

  private static Notification readSection(
      YamlSection section, Map<String, Destination> destinations) {
    Destination destination =
        section.getRequired("to").resolveReference("destination", destinations);
    Topic[] topics =
        section.getRequired("events").asList().stream()
            .map(event -> event.asChoice(Topic.values(), Topic::type))
            .toArray(Topic[]::new);
    Notification notification = Notification.to(destination, topics);
    notification =
        section.applyValue(notification, "text", YamlValue::asString, Notification::text);
    return section.applyValue(notification, "if", YamlValue::asExpression, Notification::when);
  }
}
