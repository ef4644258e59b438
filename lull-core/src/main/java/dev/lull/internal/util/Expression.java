package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import io.burt.jmespath.function.ArgumentTypeException;
import io.burt.jmespath.parser.JmesPathParser.ExpressionContext;
import io.burt.jmespath.parser.ParseError;
import io.burt.jmespath.parser.ParseErrorAccumulator;
import io.burt.jmespath.parser.ParseException;
import io.burt.jmespath.util.AntlrHelper;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A compiled JMESPath expression, with exact decimal arithmetic. Immutable.
 *
 * <p>Errors never quote the source, which can hold a secret, or the data.
 */
public final class Expression {
  /** Limits the recursion depth of the parser. */
  static final int MAX_SOURCE_CHARS = 1000;

  private static final ExpressionRuntime RUNTIME = new ExpressionRuntime();
  private static final String LITERAL_HINT =
      "Write a number or boolean in backticks, as in `100` or `true`, and a string in single quotes, as in '150'";

  private final String source;
  private final io.burt.jmespath.Expression<JsonNode> compiled;
  private final Set<List<String>> rootPaths;

  private Expression(
      String source, io.burt.jmespath.Expression<JsonNode> compiled, Set<List<String>> rootPaths) {
    this.source = source;
    this.compiled = compiled;
    this.rootPaths = rootPaths;
  }

  /**
   * Compiles {@code source}.
   *
   * @throws LullException if it is malformed, or reads a root name that is not in {@code scope}
   */
  public static Expression compile(String source, Set<String> scope) {
    Preconditions.checkArgument(
        source.length() <= MAX_SOURCE_CHARS,
        "expression has " + source.length() + " characters; the limit is " + MAX_SOURCE_CHARS);
    Set<List<String>> rootPaths = RootPathCollector.collectPaths(parseSource(source));
    for (List<String> path : rootPaths) {
      if (!path.isEmpty()) {
        checkRootName(path.get(0), scope);
      }
    }
    try {
      return new Expression(source, RUNTIME.compile(source), rootPaths);
    } catch (ParseException e) {
      ParseError error = e.iterator().next();
      throw LullException.invalid(
          "invalid expression at character " + (error.position() + 1) + ": " + error.message());
    } catch (NumberFormatException e) {
      throw LullException.invalid("invalid expression: an array index exceeds 32 bits");
    }
  }

  private static ExpressionContext parseSource(String source) {
    ParseErrorAccumulator errors = new ParseErrorAccumulator();
    // The parser reports columns, which are offsets only in a single line.
    ExpressionContext tree =
        AntlrHelper.createParser(source.replace('\n', ' '), errors)
            .jmesPathExpression()
            .expression();
    if (errors.isEmpty()) {
      return tree;
    }
    int offset = errors.iterator().next().position();
    String cause =
        offset < source.length()
            ? "unexpected " + ErrorMessages.quote(Character.toString(source.codePointAt(offset)))
            : "unexpected end";
    throw LullException.invalid(
        "invalid expression at character " + (offset + 1) + ": " + cause + ". " + LITERAL_HINT);
  }

  private static void checkRootName(String name, Set<String> scope) {
    if (scope.contains(name)) {
      return;
    }
    String suggestion = ErrorMessages.formatSuggestion(name, scope);
    throw LullException.invalid(
        "invalid expression: unknown name "
            + ErrorMessages.quote(name)
            + (suggestion.isEmpty()
                ? "; expected one of "
                    + String.join(", ", new TreeSet<>(scope))
                    + ". "
                    + LITERAL_HINT
                : suggestion));
  }

  /**
   * Returns the paths of field names, from the root, whose subtrees the value can depend on. {@code
   * tasks.draft.lines[0]} has the path {@code [tasks, draft, lines]}, and {@code keys(@)} has the
   * empty path.
   */
  public Set<List<String>> getRootPaths() {
    return rootPaths;
  }

  /** Whether the value can depend on the root name {@code name}. */
  public boolean usesRootName(String name) {
    return rootPaths.stream().anyMatch(path -> path.isEmpty() || path.get(0).equals(name));
  }

  /**
   * Returns the value, which is a null node if it is missing. It shares no node with {@code scope}.
   *
   * @throws LullException if a function gets the wrong type, or its result is too large
   */
  public JsonNode evaluate(JsonNode scope) {
    try {
      return compiled.search(scope).deepCopy();
    } catch (ArgumentTypeException e) {
      // The message has only the names of the function and of the types.
      throw LullException.invalid("expression failed: " + e.getMessage());
    }
  }

  /** Whether the value is exactly {@code true}. A failure to evaluate it is not. */
  public boolean isTrue(JsonNode scope) {
    try {
      return evaluate(scope).booleanValue();
    } catch (LullException evaluationFailure) {
      return false;
    }
  }

  @Override
  public String toString() {
    return source;
  }
}
