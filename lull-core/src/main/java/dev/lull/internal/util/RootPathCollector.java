package dev.lull.internal.util;

import io.burt.jmespath.antlr.v4.runtime.ParserRuleContext;
import io.burt.jmespath.parser.JmesPathParser.BracketExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.BracketedExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.ChainExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.ChainedExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.CurrentNodeExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.ExpressionTypeContext;
import io.burt.jmespath.parser.JmesPathParser.IdentifierContext;
import io.burt.jmespath.parser.JmesPathParser.IdentifierExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.KeyvalExprContext;
import io.burt.jmespath.parser.JmesPathParser.ParenExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.PipeExpressionContext;
import io.burt.jmespath.parser.JmesPathParser.WildcardContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.Nullable;

/** Finds the parts of the root object that an {@link Expression} reads, from its parse tree. */
final class RootPathCollector {
  private final List<List<String>> paths = new ArrayList<>();

  private RootPathCollector() {}

  /** Returns the paths in source order. */
  static Set<List<String>> collectPaths(ParserRuleContext expression) {
    RootPathCollector collector = new RootPathCollector();
    collector.addPath(collector.resolvePath(expression, List.of()));
    return Collections.unmodifiableSet(new LinkedHashSet<>(collector.paths));
  }

  /**
   * Returns the path of the value that {@code node} selects from the value at {@code current}. If
   * it computes a new value instead, adds the paths of its inputs and returns null.
   */
  private @Nullable List<String> resolvePath(ParserRuleContext node, List<String> current) {
    List<ParserRuleContext> children = node.getRuleContexts(ParserRuleContext.class);
    if (node instanceof IdentifierContext) {
      return appendName(current, node.getText());
    }
    if (node instanceof CurrentNodeExpressionContext) {
      return current;
    }
    if (node instanceof ChainExpressionContext || node instanceof PipeExpressionContext) {
      List<String> left = resolvePath(children.get(0), current);
      return left == null ? null : resolveRightOperand(children.get(1), left);
    }
    if (isWrapper(node)) {
      return resolvePath(children.get(0), current);
    }
    addInputPaths(node, children, current);
    return null;
  }

  private static boolean isWrapper(ParserRuleContext node) {
    return node instanceof IdentifierExpressionContext
        || node instanceof ChainedExpressionContext
        || node instanceof ParenExpressionContext;
  }

  private @Nullable List<String> resolveRightOperand(ParserRuleContext node, List<String> left) {
    int pathCount = paths.size();
    List<String> path = resolvePath(node, left);
    if (path == null && paths.size() == pathCount && !left.isEmpty()) {
      // sender.['x'] reads no field of sender, but is null if sender is.
      addPath(left);
    }
    return path;
  }

  private void addInputPaths(
      ParserRuleContext node, List<ParserRuleContext> children, List<String> current) {
    if (node instanceof WildcardContext || node instanceof BracketExpressionContext) {
      addPath(current);
    } else if (node instanceof BracketedExpressionContext) {
      // Names inside the brackets refer to the elements.
      addPath(resolvePath(children.get(0), current));
    } else if (node instanceof KeyvalExprContext) {
      addPath(resolvePath(children.get(1), current));
    } else if (!(node instanceof ExpressionTypeContext)) {
      // An &expression is skipped, since it applies to the elements of another argument.
      children.forEach(child -> addPath(resolvePath(child, current)));
    }
  }

  private void addPath(@Nullable List<String> path) {
    if (path != null) {
      paths.add(path);
    }
  }

  private static List<String> appendName(List<String> path, String identifier) {
    List<String> extended = new ArrayList<>(path);
    extended.add(
        identifier.startsWith("\"")
            ? JsonReader.MODEL_ANSWER.parseValue(identifier).textValue()
            : identifier);
    return List.copyOf(extended);
  }
}
