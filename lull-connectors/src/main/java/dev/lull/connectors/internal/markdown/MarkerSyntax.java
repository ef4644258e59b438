package dev.lull.connectors.internal.markdown;

import dev.lull.connectors.internal.markdown.StyledText.Span;
import dev.lull.connectors.internal.markdown.StyledText.Style;
import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Writes styles in the syntax that Slack and WhatsApp share, such as {@code *bold*}. */
public final class MarkerSyntax {
  private static final String FENCE = "```";

  private final String text;
  private final NavigableMap<Integer, String> closingMarkers = new TreeMap<>();
  private final NavigableMap<Integer, String> openingMarkers = new TreeMap<>();
  private final BitSet codeBlockInterior = new BitSet();

  private MarkerSyntax(String text) {
    this.text = text;
  }

  /**
   * Renders {@code markdown} with markers.
   *
   * @param escaper escapes the text between markers for the service
   */
  public static String renderMarkdown(String markdown, UnaryOperator<String> escaper) {
    StyledText styled = StyledText.parseMarkdown(markdown);
    MarkerSyntax syntax = new MarkerSyntax(styled.getText());
    styled.getSpans().forEach(syntax::addSpan);
    return syntax.insertMarkers(escaper);
  }

  private void addSpan(Span span) {
    switch (span.getStyle()) {
      case BOLD:
        addInlineMarkers(span, "*");
        break;
      case ITALIC:
        addInlineMarkers(span, "_");
        break;
      case STRIKETHROUGH:
        addInlineMarkers(span, "~");
        break;
      case CODE:
        addInlineMarkers(span, "`");
        break;
      case CODE_BLOCK:
        codeBlockInterior.set(span.getStart() + 1, span.getEnd());
        addMarkers(span, FENCE + "\n", "\n" + FENCE);
        break;
      case QUOTE:
        addQuoteMarkers(span);
        break;
    }
  }

  /**
   * Omits the style where the service would display its markers: neither has an escape for them.
   */
  private void addInlineMarkers(Span span, String marker) {
    boolean isInsideWord = isWordCharacter(span.getStart() - 1) || isWordCharacter(span.getEnd());
    boolean containsMarker =
        span.getStyle() == Style.CODE
            && text.substring(span.getStart(), span.getEnd()).contains(marker);
    if (!isInsideWord && !containsMarker) {
      addMarkers(span, marker, marker);
    }
  }

  private void addQuoteMarkers(Span span) {
    for (int index = span.getStart(); index < span.getEnd(); index++) {
      boolean startsLine = index == 0 || text.charAt(index - 1) == '\n';
      if (startsLine && text.charAt(index) != '\n' && !codeBlockInterior.get(index)) {
        addOpeningMarker(index, "> ");
      }
    }
  }

  private void addMarkers(Span span, String opening, String closing) {
    addOpeningMarker(span.getStart(), opening);
    closingMarkers.merge(span.getEnd(), closing, String::concat);
  }

  private void addOpeningMarker(int index, String marker) {
    openingMarkers.merge(index, marker, (inner, outer) -> outer + inner);
  }

  private boolean isWordCharacter(int index) {
    return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
  }

  private String insertMarkers(UnaryOperator<String> escaper) {
    NavigableMap<Integer, String> markers = new TreeMap<>(closingMarkers);
    openingMarkers.forEach((index, marker) -> markers.merge(index, marker, String::concat));
    markers.putIfAbsent(text.length(), "");
    StringBuilder output = new StringBuilder();
    int start = 0;
    for (Map.Entry<Integer, String> marker : markers.entrySet()) {
      String segment = text.substring(start, marker.getKey());
      // A fence inside a code block would end the block, so a word joiner interrupts it.
      boolean isCode = codeBlockInterior.get(start + 1);
      output.append(escaper.apply(isCode ? segment.replace(FENCE, "``\u2060`") : segment));
      output.append(marker.getValue());
      start = marker.getKey();
    }
    return output.toString();
  }
}
