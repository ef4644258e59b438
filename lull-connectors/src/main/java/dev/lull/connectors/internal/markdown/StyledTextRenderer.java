package dev.lull.connectors.internal.markdown;

import static dev.lull.connectors.internal.markdown.MarkdownDocument.getChildren;

import dev.lull.connectors.internal.markdown.StyledText.Style;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.CustomBlock;
import org.commonmark.node.CustomNode;
import org.commonmark.node.Delimited;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;

/** Converts a syntax tree to {@link StyledText}. Headings, lists and tables become text layout. */
final class StyledTextRenderer extends AbstractVisitor {
  private static final String LIST_INDENT = "    ";
  private static final Pattern ITEM_NUMBER = Pattern.compile("\\s*+([0-9]{1,9})");
  private static final Pattern BREAK_TAG = Pattern.compile("(?i)<br\\s*+/?>");
  private static final Pattern OPERAND_START = Pattern.compile("[A-Za-z0-9(]");
  private static final Pattern OPERAND_END = Pattern.compile("[A-Za-z0-9)]$");

  private final MarkdownDocument document;
  private final StyledTextBuilder output = new StyledTextBuilder();
  private final Set<String> renderedUrls = new HashSet<>();
  private int listDepth;

  private StyledTextRenderer(MarkdownDocument document) {
    this.document = document;
  }

  static StyledText renderDocument(MarkdownDocument document) {
    StyledTextRenderer renderer = new StyledTextRenderer(document);
    renderer.appendBlocks(document.getRoot(), "\n\n");
    return renderer.output.build();
  }

  @Override
  public void visit(Heading heading) {
    output.appendStyled(Style.BOLD, () -> visitChildren(heading));
  }

  @Override
  public void visit(BlockQuote quote) {
    output.appendStyled(Style.QUOTE, () -> appendBlocks(quote, "\n\n"));
  }

  @Override
  public void visit(BulletList list) {
    appendList(list);
  }

  @Override
  public void visit(OrderedList list) {
    appendList(list);
  }

  @Override
  public void visit(FencedCodeBlock block) {
    output.appendCodeBlock(block.getLiteral(), block.getInfo().split("\\s", 2)[0]);
  }

  @Override
  public void visit(IndentedCodeBlock block) {
    output.appendCodeBlock(block.getLiteral(), "");
  }

  @Override
  public void visit(ThematicBreak rule) {
    output.appendText("———");
  }

  @Override
  public void visit(LinkReferenceDefinition definition) {
    output.appendText("[" + definition.getLabel() + "]: " + definition.getDestination());
  }

  @Override
  public void visit(CustomBlock block) {
    if (block instanceof TableBlock) {
      appendTable(block);
    }
  }

  @Override
  public void visit(Text text) {
    output.appendText(text.getLiteral());
  }

  @Override
  public void visit(SoftLineBreak lineBreak) {
    output.appendText(getLineBreak());
  }

  @Override
  public void visit(HardLineBreak lineBreak) {
    output.appendText(getLineBreak());
  }

  @Override
  public void visit(HtmlInline tag) {
    boolean isBreak = BREAK_TAG.matcher(tag.getLiteral()).matches();
    output.appendText(isBreak ? getLineBreak() : tag.getLiteral());
  }

  @Override
  public void visit(Code code) {
    output.appendStyled(Style.CODE, () -> output.appendText(code.getLiteral()));
  }

  @Override
  public void visit(Emphasis emphasis) {
    appendDelimited(emphasis, Style.ITALIC);
  }

  @Override
  public void visit(StrongEmphasis emphasis) {
    appendDelimited(emphasis, Style.BOLD);
  }

  @Override
  public void visit(CustomNode node) {
    if (node instanceof Strikethrough) {
      appendDelimited((Strikethrough) node, Style.STRIKETHROUGH);
    }
  }

  @Override
  public void visit(Link link) {
    appendLink(link, link.getDestination());
  }

  @Override
  public void visit(Image image) {
    appendLink(image, image.getDestination());
  }

  private void appendBlocks(Node parent, String separator) {
    int start = output.getLength();
    for (Node block : getChildren(parent)) {
      if (!isRenderedDefinition(block)) {
        output.appendText(output.getLength() == start ? "" : separator);
        block.accept(this);
      }
    }
  }

  /** Any other definition stays visible, since its link may be in another part of the reply. */
  private boolean isRenderedDefinition(Node block) {
    return block instanceof LinkReferenceDefinition
        && renderedUrls.contains(((LinkReferenceDefinition) block).getDestination());
  }

  private void appendList(ListBlock list) {
    String separator = (list.isTight() ? "\n" : "\n\n") + LIST_INDENT.repeat(listDepth);
    boolean startsLine = listDepth > 0 && list.getPrevious() != null;
    List<Node> items = getChildren(list);
    output.appendText(startsLine ? LIST_INDENT.repeat(listDepth) : "");
    listDepth++;
    for (int index = 0; index < items.size(); index++) {
      Node item = items.get(index);
      output.appendText(index == 0 ? "" : separator);
      output.appendText(list instanceof OrderedList ? getMarker(item, index) : "• ");
      appendBlocks(item, "\n");
    }
    listDepth--;
  }

  /** Keeps the source's number, which may be a year or a rank, unless it repeats the first one. */
  private String getMarker(Node item, int index) {
    OrderedList list = (OrderedList) item.getParent();
    Matcher sourceNumber = ITEM_NUMBER.matcher(document.getSource(item));
    int number =
        sourceNumber.lookingAt() ? Integer.parseInt(sourceNumber.group(1)) : list.getStartNumber();
    return (number == list.getStartNumber() ? number + index : number)
        + (list.getDelimiter() + " ");
  }

  /** Columns do not fit a phone's screen, so each row becomes a record of "header: value" lines. */
  private void appendTable(Node table) {
    List<Node> rows = new ArrayList<>();
    getChildren(table).forEach(section -> rows.addAll(getChildren(section)));
    List<Node> headers = rows.size() == 1 ? List.of() : getChildren(rows.remove(0));
    int start = output.getLength();
    for (Node row : rows) {
      List<Node> cells = getChildren(row);
      String separator = output.getLength() == start ? "" : "\n\n";
      for (int column = 0; column < cells.size(); column++) {
        if (cells.get(column).getFirstChild() == null) {
          continue;
        }
        output.appendText(separator);
        separator = "\n";
        if (column < headers.size() && headers.get(column).getFirstChild() != null) {
          visitChildren(headers.get(column));
          output.appendText(": ");
        }
        visitChildren(cells.get(column));
      }
    }
  }

  /** The delimiters in {@code 2*3*4} and in a URL are content, so they are not removed. */
  private <T extends Node & Delimited> void appendDelimited(T node, Style style) {
    String precedingWord = node.getPrevious() instanceof Text ? output.getLastWord() : "";
    String followingText =
        node.getNext() instanceof Text ? ((Text) node.getNext()).getLiteral() : "";
    boolean isOperator =
        OPERAND_END.matcher(precedingWord).find()
            && OPERAND_START.matcher(followingText).lookingAt();
    if (isOperator || precedingWord.contains("://")) {
      output.appendText(node.getOpeningDelimiter());
      visitChildren(node);
      output.appendText(node.getClosingDelimiter());
    } else {
      output.appendStyled(style, () -> visitChildren(node));
    }
  }

  private void appendLink(Node link, String url) {
    int start = output.getLength();
    visitChildren(link);
    output.appendText(MarkdownLinks.formatTarget(output.getTextFrom(start), url));
    renderedUrls.add(url);
  }

  private String getLineBreak() {
    return "\n" + LIST_INDENT.repeat(listDepth);
  }
}
