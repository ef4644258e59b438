package dev.lull.connectors.internal.markdown;

import dev.lull.connectors.internal.markdown.StyledText.Span;
import dev.lull.connectors.internal.markdown.StyledText.Style;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Accumulates text and spans, and maintains the invariants of {@link StyledText.Span}. */
final class StyledTextBuilder {
  private final StringBuilder text = new StringBuilder();
  private final List<Span> spans = new ArrayList<>();
  private final Set<Style> openStyles = EnumSet.noneOf(Style.class);

  void appendText(String literal) {
    text.append(literal);
  }

  /** Applies {@code style} to the text that {@code content} appends. No service nests a style. */
  void appendStyled(Style style, Runnable content) {
    int start = text.length();
    boolean isOutermost = openStyles.add(style);
    content.run();
    if (!isOutermost) {
      return;
    }
    openStyles.remove(style);
    if (style == Style.QUOTE) {
      addTrimmedSpan(style, start, text.length());
      return;
    }
    for (String line : text.substring(start).split("\n")) {
      addTrimmedSpan(style, start, start + line.length());
      start += line.length() + 1;
    }
  }

  void appendCodeBlock(String code, String language) {
    int start = text.length();
    text.append(code.stripTrailing());
    if (start < text.length()) {
      spans.add(Span.of(Style.CODE_BLOCK, start, text.length(), language));
    }
  }

  int getLength() {
    return text.length();
  }

  String getTextFrom(int start) {
    return text.substring(start);
  }

  /** Returns the characters after the last whitespace. */
  String getLastWord() {
    int start = text.length();
    while (start > 0 && !Character.isWhitespace(text.charAt(start - 1))) {
      start--;
    }
    return text.substring(start);
  }

  StyledText build() {
    return new StyledText(text.toString().stripTrailing(), spans);
  }

  private void addTrimmedSpan(Style style, int start, int end) {
    String content = text.substring(start, end);
    if (!content.isBlank()) {
      int trimmedStart = end - content.stripLeading().length();
      spans.add(Span.of(style, trimmedStart, start + content.stripTrailing().length(), ""));
    }
  }
}
