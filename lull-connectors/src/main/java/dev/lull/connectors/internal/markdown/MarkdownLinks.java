package dev.lull.connectors.internal.markdown;

import java.util.regex.Pattern;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;

/** Makes the target of every link and image visible. */
public final class MarkdownLinks extends AbstractVisitor {
  private static final Pattern DEFINITION_LABEL =
      Pattern.compile("(?ms)^[ \\t>*+\\-0-9.)]*+\\[(?:[^\\[\\]\\\\]++|\\\\.)*+](?=:)");
  private static final Pattern HTML_LINK_START = Pattern.compile("(?i)<(?=(?:a|img)[\\s/])");

  private final MarkdownDocument document;
  private final String source;
  private final StringBuilder output = new StringBuilder();
  private int copiedLength;

  private MarkdownLinks(MarkdownDocument document, String source) {
    this.document = document;
    this.source = source;
  }

  /** Returns {@code markdown} with each link as {@code label (url)}, for a Markdown receiver. */
  public static String exposeTargets(String markdown) {
    return disableLinkSyntax(
        MarkdownDocument.parse(markdown)
            .map(document -> new MarkdownLinks(document, markdown).rewriteDocument())
            .orElse(markdown));
  }

  /** Returns the text to append to {@code label} so that a reader sees {@code url}. */
  static String formatTarget(String label, String url) {
    if (url.isEmpty() || url.equals(label) || url.equals("mailto:" + label)) {
      return "";
    }
    return label.isBlank() ? url : " (" + url + ")";
  }

  /**
   * Applies to code too, because the receiver's parser may disagree about where code ends. A space
   * after the bracket disables a link and keeps code such as {@code handlers[0](event)} valid.
   */
  private static String disableLinkSyntax(String markdown) {
    String withoutInlineLinks = markdown.replace("](", "] (");
    String withoutDefinitions = DEFINITION_LABEL.matcher(withoutInlineLinks).replaceAll("$0 ");
    return HTML_LINK_START.matcher(withoutDefinitions).replaceAll("<\u2060");
  }

  private String rewriteDocument() {
    visitChildren(document.getRoot());
    return output.append(source, copiedLength, source.length()).toString();
  }

  @Override
  public void visit(Link link) {
    rewriteLink(link, link.getDestination());
  }

  @Override
  public void visit(Image image) {
    rewriteLink(image, image.getDestination());
  }

  /** Skips autolinks, which show their target, and links whose source position is inexact. */
  private void rewriteLink(Node link, String url) {
    String linkSource = document.getSource(link);
    int start = document.getStart(link);
    int labelStart = start + linkSource.indexOf('[') + 1;
    int labelEnd = link.getLastChild() == null ? labelStart : document.getEnd(link.getLastChild());
    boolean isExact =
        linkSource.matches("(?s)!?\\[.*[])]")
            && labelStart <= labelEnd
            && source.startsWith("]", labelEnd);
    if (isExact && start >= copiedLength) {
      String label = source.substring(labelStart, labelEnd);
      output.append(source, copiedLength, start).append(label).append(formatTarget(label, url));
      copiedLength = document.getEnd(link);
    }
  }
}
