package dev.lull.connectors.internal.markdown;

import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.spi.TextSplitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.Block;
import org.commonmark.node.Code;
import org.commonmark.node.Delimited;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;

/**
 * Splits a reply into parts that render independently and within a service's size limit.
 *
 * <p>A code block, table, link or styled phrase that spans a boundary moves to the next part. A
 * code block or table that is larger than a part is continued under a copy of its opening fence or
 * header. Only one part's worth of text is parsed at a time.
 */
public final class ReplySplitter {
  private static final int MIN_PART_CHARS = 16;

  /** Lets the parser see the closing delimiter of an inline element that spans the boundary. */
  private static final int LOOKAHEAD_CHARS = 800;

  private static final Pattern LEADING_BLANK_LINES = Pattern.compile("\\A\\s*\\n");
  private static final Pattern CLOSING_FENCE = Pattern.compile("[\\s>]*+(?:`{3,}+|~{3,}+)\\s*+");
  private static final Pattern UNINDENTED_LINE = Pattern.compile("\\n\\S");

  private final ReplyFormat format;
  private final int maxSize;
  private final ToIntFunction<String> renderedSize;

  private ReplySplitter(ReplyFormat format, int maxSize, ToIntFunction<String> renderedSize) {
    this.format = format;
    this.maxSize = maxSize;
    this.renderedSize = renderedSize;
  }

  /**
   * Returns one or more unrendered parts.
   *
   * @param renderedSize measures a part after rendering, in the unit of {@code maxSize}
   */
  public static List<String> splitReply(
      String text, ReplyFormat format, int maxSize, ToIntFunction<String> renderedSize) {
    ReplySplitter splitter = new ReplySplitter(format, maxSize, renderedSize);
    List<String> parts = new ArrayList<>();
    String remainder = text;
    do {
      Split split = splitter.findFittingSplit(remainder);
      if (!split.part.isBlank()) {
        parts.add(split.part);
      }
      remainder = split.remainder;
    } while (!remainder.isBlank());
    return parts.isEmpty() ? List.of("") : parts;
  }

  /** Rendering can lengthen text, so the source length shrinks until the result fits. */
  private Split findFittingSplit(String text) {
    int windowEnd = Math.min(text.length(), maxSize + LOOKAHEAD_CHARS);
    if (windowEnd < text.length() && text.charAt(windowEnd - 1) == '|') {
      windowEnd--; // The parser fails on a table row that is truncated to a single "|".
    }
    Optional<MarkdownDocument> document =
        format == ReplyFormat.MARKDOWN
            ? MarkdownDocument.parse(text.substring(0, windowEnd))
            : Optional.empty();
    int maxChars = maxSize;
    Split split = findSplit(text, document, maxChars);
    while (maxChars > MIN_PART_CHARS) {
      int size = renderedSize.applyAsInt(split.part);
      if (size <= maxSize) {
        break;
      }
      // Each step parses the part again, so it scales by the measured growth. A table's growth is
      // not linear, and would cause tiny parts without the lower bound.
      double factor = Math.max(0.2, Math.min(0.75, (double) maxSize / size));
      maxChars = Math.max(MIN_PART_CHARS, (int) (Math.min(maxChars, split.part.length()) * factor));
      split = findSplit(text, document, maxChars);
    }
    return split;
  }

  private static Split findSplit(String text, Optional<MarkdownDocument> document, int maxChars) {
    if (text.length() <= maxChars) {
      return new Split(text, "");
    }
    int index = findBoundary(text, 0, maxChars);
    return document
        .map(parsed -> splitMarkdown(text, parsed, index, maxChars))
        .orElseGet(() -> splitAtIndex(text, index));
  }

  private static Split splitMarkdown(
      String text, MarkdownDocument document, int index, int maxChars) {
    List<Node> path = document.findEnclosingNodes(index);
    Node element = path.stream().filter(ReplySplitter::isIndivisible).findFirst().orElse(null);
    int end = index;
    if (element != null) {
      int start = document.getStart(element);
      boolean isBlock = element instanceof Block;
      start = isBlock ? text.lastIndexOf('\n', start - 1) + 1 : start;
      if (!text.substring(0, start).isBlank()) {
        end = start;
      } else if (isBlock) {
        int headerEnd = skipLines(text, start, element instanceof TableBlock ? 2 : 1);
        if (headerEnd <= maxChars / 2) {
          return splitBlock(text, headerEnd, document.getEnd(element), maxChars);
        }
      }
    }
    Split split = splitAtIndex(text, end);
    boolean isInListItem = path.stream().anyMatch(ListItem.class::isInstance);
    return isInListItem ? new Split(split.part, removeIndent(split.remainder)) : split;
  }

  private static boolean isIndivisible(Node node) {
    return node instanceof FencedCodeBlock
        || node instanceof TableBlock
        || node instanceof Delimited
        || node instanceof Code
        || node instanceof Link
        || node instanceof Image;
  }

  /** The part needs no closing fence, because the end of a document closes a code block. */
  private static Split splitBlock(String text, int headerEnd, int blockEnd, int maxChars) {
    int index = findBoundary(text, headerEnd, maxChars - headerEnd);
    Split split = splitAtIndex(text, index);
    if (index >= blockEnd) {
      return split;
    }
    boolean isComplete = CLOSING_FENCE.matcher(text).region(index, blockEnd).matches();
    return new Split(
        split.part,
        isComplete
            ? splitAtIndex(text, blockEnd).remainder
            : text.substring(0, headerEnd) + split.remainder);
  }

  /** Returns the end index of the first part that the default algorithm cuts from {@code start}. */
  private static int findBoundary(String text, int start, int maxChars) {
    String window = text.substring(start, Math.min(text.length(), start + 2 * maxChars));
    String part = TextSplitter.splitAt(window, maxChars).get(0);
    return start + (part.isBlank() ? window.length() : window.indexOf(part) + part.length());
  }

  /** Drops the whitespace at {@code index}, except the indentation of the next line. */
  private static Split splitAtIndex(String text, int index) {
    String remainder = text.substring(index);
    Matcher blankLines = LEADING_BLANK_LINES.matcher(remainder);
    if (blankLines.find()) {
      remainder = remainder.substring(blankLines.end());
    } else if (text.charAt(index - 1) != '\n') {
      remainder = remainder.stripLeading();
    }
    return new Split(text.substring(0, index).stripTrailing(), remainder);
  }

  private static int skipLines(String text, int start, int lineCount) {
    int index = start;
    for (int line = 0; line < lineCount; line++) {
      int lineBreak = text.indexOf('\n', index);
      index = lineBreak < 0 ? text.length() : lineBreak + 1;
    }
    return index;
  }

  /** Without its list marker, the indented remainder of an item would parse as a code block. */
  private static String removeIndent(String text) {
    int indent = text.length() - text.stripLeading().length();
    if (indent == 0) {
      return text;
    }
    Matcher itemEnd = UNINDENTED_LINE.matcher(text);
    int end = itemEnd.find() ? itemEnd.start() : text.length();
    return text.substring(0, end).replaceAll("(?m)^[ \\t]{1," + indent + "}", "")
        + text.substring(end);
  }

  /** The next part, and the text that remains to be split. */
  private static final class Split {
    private final String part;
    private final String remainder;

    Split(String part, String remainder) {
      this.part = part;
      this.remainder = remainder;
    }
  }
}
