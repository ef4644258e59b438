package dev.lull.connectors.channel.telegram;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.internal.markdown.StyledText;
import dev.lull.connectors.internal.markdown.StyledText.Style;
import java.util.Map;

/** Writes styles as {@code entities}. Unlike a {@code parse_mode}, they need no escaping. */
final class TelegramEntities {
  private static final Map<Style, String> TYPES =
      Map.of(
          Style.BOLD, "bold",
          Style.ITALIC, "italic",
          Style.STRIKETHROUGH, "strikethrough",
          Style.CODE, "code",
          Style.CODE_BLOCK, "pre",
          Style.QUOTE, "blockquote");

  private TelegramEntities() {}

  /** Sets the {@code text} and {@code entities} of a {@code sendMessage} request. */
  static ObjectNode putText(ObjectNode request, StyledText styled) {
    for (StyledText.Span span : styled.getSpans()) {
      ObjectNode entity = request.withArray("entities").addObject();
      entity.put("type", TYPES.get(span.getStyle()));
      entity.put("offset", span.getStart()).put("length", span.getEnd() - span.getStart());
      if (!span.getLanguage().isEmpty()) {
        entity.put("language", span.getLanguage());
      }
    }
    return request.put("text", styled.getText());
  }
}
