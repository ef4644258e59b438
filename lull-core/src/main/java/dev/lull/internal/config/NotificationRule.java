package dev.lull.internal.config;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.lull.Notification;
import dev.lull.internal.util.Expression;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A compiled {@link Notification}. */
public final class NotificationRule {
  private final ResourceName destination;
  private final Set<Notification.Topic> topics;
  private final @Nullable JsonTemplate textTemplate;
  private final @Nullable Expression condition;

  NotificationRule(ResourceName destination, Notification notification) {
    String template = notification.text();
    this.destination = destination;
    this.topics = notification.topics();
    this.textTemplate = template == null ? null : JsonTemplate.compile(template);
    String source = notification.when();
    this.condition = source == null ? null : compileCondition(source, topics);
  }

  /** Compiles an expression whose root names are fields of the data of {@code topics}. */
  public static Expression compileCondition(String source, Set<Notification.Topic> topics) {
    return Expression.compile(
        source, topics.stream().flatMap(NotificationRule::streamDataFields).collect(toSet()));
  }

  private static Stream<String> streamDataFields(Notification.Topic topic) {
    switch (topic) {
      case CONVERSATION_PAUSED:
        return Stream.of("bot", "conversation", "by");
      case MESSAGE_RECEIVED:
        return Stream.of("bot", "conversation", "paused", "message");
      default:
        Class<?> view =
            topic == Notification.Topic.TOOL_CALL_AWAITING_APPROVAL ? ToolCall.class : Run.class;
        return Stream.of(view.getMethods())
            .map(
                getter ->
                    new PropertyNamingStrategies.SnakeCaseStrategy().translate(getter.getName()));
    }
  }

  /** Whether there is no condition, or it is exactly {@code true} for {@code data}. */
  public boolean matchesData(JsonNode data) {
    return condition == null || condition.isTrue(data);
  }

  public ResourceName getDestination() {
    return destination;
  }

  /** Whether the destination subscribes to {@code topic}. */
  public boolean matchesTopic(Notification.Topic topic) {
    return topics.contains(topic);
  }

  /** Renders the template over {@code data}, or returns {@code defaultText} if that is blank. */
  public String renderText(JsonNode data, String defaultText) {
    String rendered = textTemplate == null ? "" : textTemplate.renderLeniently(data);
    return rendered.isBlank() ? defaultText : rendered;
  }
}
