package dev.lull.connectors.internal.markdown;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A syntax tree with the source position of each node.
 *
 * <p>commonmark 0.19 has no input limits: some syntax takes quadratic time, and some overflows the
 * stack. This class applies the limits, so callers may recurse over the tree.
 */
final class MarkdownDocument {
  /** Bounds the parser's quadratic cases. It exceeds the message limit of every service. */
  static final int MAX_CHARS = 5000;

  private static final int MAX_DEPTH = 40;
  private static final int MAX_TABLE_CELLS = 20_000;
  private static final int MAX_UNCLOSED_TAGS = 100;

  /** For each of these, the parser may scan the rest of the paragraph for a terminator. */
  private static final Pattern UNCLOSED_TAG = Pattern.compile("<(?=[?!]|[^>]{40})");

  /** The parser's regular expression for an e-mail autolink recurses once per domain label. */
  private static final Pattern OVERLONG_EMAIL = Pattern.compile("<[^\\s<>@]++@[^\\s<>]{256}");

  private static final Pattern LINE_ENDING = Pattern.compile("\r\n|[\r\n]");

  /** HTML blocks are disabled: no service renders them, and they would hide the Markdown inside. */
  private static final Parser PARSER =
      Parser.builder()
          .enabledBlockTypes(
              Set.of(
                  BlockQuote.class,
                  FencedCodeBlock.class,
                  Heading.class,
                  IndentedCodeBlock.class,
                  ListBlock.class,
                  ThematicBreak.class))
          .extensions(List.of(TablesExtension.create(), StrikethroughExtension.create()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
          .build();

  private final String source;
  private final Node root;
  private final int[] lineOffsets;

  private MarkdownDocument(String source) {
    this.source = source;
    this.root = PARSER.parse(source);
    IntStream lineEnds = LINE_ENDING.matcher(source).results().mapToInt(MatchResult::end);
    this.lineOffsets = IntStream.concat(IntStream.of(0), lineEnds).toArray();
  }

  /** Returns empty if {@code source} exceeds a limit. Callers then treat it as literal text. */
  static Optional<MarkdownDocument> parse(String source) {
    if (source.length() > MAX_CHARS
        || estimateTableCells(source) > MAX_TABLE_CELLS
        || UNCLOSED_TAG.matcher(source).results().skip(MAX_UNCLOSED_TAGS).findAny().isPresent()
        || OVERLONG_EMAIL.matcher(source).find()) {
      return Optional.empty();
    }
    try {
      return Optional.of(new MarkdownDocument(source))
          .filter(document -> !exceedsDepth(document.root, MAX_DEPTH));
    } catch (StringIndexOutOfBoundsException e) {
      // The tables extension throws this for a row that is a single "|".
      return Optional.empty();
    }
  }

  static List<Node> getChildren(Node parent) {
    List<Node> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      children.add(child);
    }
    return children;
  }

  Node getRoot() {
    return root;
  }

  /** Returns the index of the node's first character, or 0 if the parser recorded no position. */
  int getStart(Node node) {
    List<SourceSpan> spans = getSpans(node);
    return spans.isEmpty() ? 0 : toOffset(spans.get(0), 0);
  }

  /** Returns the index after the node's last character, or 0 if the parser recorded no position. */
  int getEnd(Node node) {
    List<SourceSpan> spans = getSpans(node);
    if (spans.isEmpty()) {
      return 0;
    }
    SourceSpan lastSpan = spans.get(spans.size() - 1);
    return toOffset(lastSpan, lastSpan.getLength());
  }

  String getSource(Node node) {
    return source.substring(getStart(node), Math.max(getStart(node), getEnd(node)));
  }

  /** Returns the nodes that have characters on both sides of {@code index}, outermost first. */
  List<Node> findEnclosingNodes(int index) {
    List<Node> path = new ArrayList<>();
    Node node = root.getFirstChild();
    while (node != null) {
      if (getStart(node) < index && index < getEnd(node)) {
        path.add(node);
        node = node.getFirstChild();
      } else {
        node = node.getNext();
      }
    }
    return path;
  }

  /** The tables extension adds a null span for a row whose position it does not know. */
  private static List<SourceSpan> getSpans(Node node) {
    return node.getSourceSpans().stream().filter(Objects::nonNull).collect(toList());
  }

  private int toOffset(SourceSpan span, int distance) {
    int offset = lineOffsets[span.getLineIndex()] + span.getColumnIndex() + distance;
    return Math.min(offset, source.length());
  }

  /** An upper bound: the parser pads every row to the column count of its header. */
  private static long estimateTableCells(String source) {
    long maxPipeCount = source.lines().mapToLong(MarkdownDocument::countPipes).max().orElse(0);
    return maxPipeCount * source.lines().count();
  }

  private static long countPipes(String line) {
    return line.chars().filter(character -> character == '|').count();
  }

  private static boolean exceedsDepth(Node node, int maxDepth) {
    return getChildren(node).stream()
        .anyMatch(child -> maxDepth == 0 || exceedsDepth(child, maxDepth - 1));
  }
}
