package dev.lull.connectors.internal.markdown;

import com.google.auto.value.AutoValue;
import java.util.List;

/** The text that a reader sees, with the styles of its ranges. Every link target is in the text. */
public final class StyledText {

  /** The styles that Telegram, Slack and WhatsApp all support. */
  public enum Style {
    BOLD,
    ITALIC,
    STRIKETHROUGH,
    CODE,
    CODE_BLOCK,
    QUOTE
  }

  /** A non-empty range in UTF-16 units. Only code blocks and quotes contain line breaks. */
  @AutoValue
  public abstract static class Span {
    static Span of(Style style, int start, int end, String language) {
      return new AutoValue_StyledText_Span(style, start, end, language);
    }

    public abstract Style getStyle();

    public abstract int getStart();

    /** Returns the exclusive end index. */
    public abstract int getEnd();

    /** Returns the language of a code block, or "". */
    public abstract String getLanguage();
  }

  private final String text;
  private final List<Span> spans;

  StyledText(String text, List<Span> spans) {
    this.text = text;
    this.spans = List.copyOf(spans);
  }

  /** Renders {@code markdown}. Returns it unstyled if it exceeds a parser limit or has no text. */
  public static StyledText parseMarkdown(String markdown) {
    return MarkdownDocument.parse(markdown)
        .map(StyledTextRenderer::renderDocument)
        .filter(rendered -> !rendered.text.isBlank())
        .orElseGet(() -> ofLiteral(markdown));
  }

  /** Returns {@code text} without styles. */
  public static StyledText ofLiteral(String text) {
    return new StyledText(text, List.of());
  }

  public String getText() {
    return text;
  }

  /** Returns the spans. A span precedes every span that encloses it. */
  public List<Span> getSpans() {
    return spans;
  }
}
