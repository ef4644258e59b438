package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Limits;
import dev.lull.LullException;
import io.burt.jmespath.Adapter;
import io.burt.jmespath.JmesPathType;
import io.burt.jmespath.function.ArgumentConstraints;
import io.burt.jmespath.function.BaseFunction;
import io.burt.jmespath.function.FunctionArgument;
import io.burt.jmespath.function.FunctionRegistry;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Replaces the library's JMESPath functions that round numbers to doubles, count UTF-16 units,
 * reject arrays of mixed types, or need quadratic time or memory.
 */
final class ExpressionFunctions {
  private ExpressionFunctions() {}

  static FunctionRegistry createRegistry() {
    return FunctionRegistry.defaultRegistry()
        .extend(
            new MapFunction(),
            replaceMathFunction("abs", BigDecimal::abs),
            replaceMathFunction("ceil", number -> number.setScale(0, RoundingMode.CEILING)),
            replaceMathFunction("floor", number -> number.setScale(0, RoundingMode.FLOOR)),
            new Replacement("sum", args -> toNode(computeSum(args.get(0)))),
            new Replacement("avg", args -> computeAverage(args.get(0))),
            new Replacement("to_number", args -> toNumber(args.get(0))),
            new Replacement("length", args -> IntNode.valueOf(getLength(args.get(0)))),
            new Replacement("join", args -> joinStrings(args.get(0).asText(), args.get(1))),
            new Replacement(
                "contains", args -> BooleanNode.valueOf(containsValue(args.get(0), args.get(1)))));
  }

  private static Replacement replaceMathFunction(String name, UnaryOperator<BigDecimal> operator) {
    return new Replacement(name, args -> toNode(operator.apply(JsonNodes.toDecimal(args.get(0)))));
  }

  private static JsonNode toNode(BigDecimal number) {
    return number.scale() == 0
        ? BigIntegerNode.valueOf(number.toBigInteger())
        : DecimalNode.valueOf(number);
  }

  private static BigDecimal computeSum(JsonNode numbers) {
    BigDecimal sum = BigDecimal.ZERO;
    for (JsonNode number : numbers) {
      sum = sum.add(JsonNodes.toDecimal(number));
    }
    return sum;
  }

  private static JsonNode computeAverage(JsonNode numbers) {
    BigDecimal count = BigDecimal.valueOf(numbers.size());
    return numbers.isEmpty()
        ? NullNode.getInstance()
        : toNode(computeSum(numbers).divide(count, MathContext.DECIMAL128));
  }

  private static JsonNode toNumber(JsonNode value) {
    try {
      JsonNode parsed = value.isTextual() ? JsonReader.STRICT.parseValue(value.asText()) : value;
      return JsonNodes.isNumber(parsed) ? parsed : NullNode.getInstance();
    } catch (LullException notJson) {
      return NullNode.getInstance();
    }
  }

  private static int getLength(JsonNode value) {
    return value.isContainerNode() ? value.size() : (int) value.asText().codePoints().count();
  }

  private static JsonNode joinStrings(String separator, JsonNode strings) {
    long separatorChars = (long) separator.length() * (strings.size() - 1);
    Preconditions.checkMaxSize(
        "expression failed: the result of join",
        separatorChars,
        Limits.BODY_BYTES,
        "separator characters");
    StringJoiner joined = new StringJoiner(separator);
    strings.forEach(string -> joined.add(string.asText()));
    return TextNode.valueOf(joined.toString());
  }

  private static boolean containsValue(JsonNode subject, JsonNode value) {
    if (!subject.isArray()) {
      return value.isTextual() && containsSubstring(subject.asText(), value.asText());
    }
    for (JsonNode element : subject) {
      if (JsonNodes.areEqual(element, value)) {
        return true;
      }
    }
    return false;
  }

  /** Knuth-Morris-Pratt search. {@link String#contains} is quadratic in the worst case. */
  private static boolean containsSubstring(String text, String pattern) {
    int[] borders = new int[pattern.length()];
    for (int i = 1; i < pattern.length(); i++) {
      borders[i] = extendMatch(pattern, borders, borders[i - 1], pattern.charAt(i));
    }
    int matchLength = 0;
    for (int i = 0; i < text.length() && matchLength < pattern.length(); i++) {
      matchLength = extendMatch(pattern, borders, matchLength, text.charAt(i));
    }
    return matchLength == pattern.length();
  }

  private static int extendMatch(String pattern, int[] borders, int matchLength, char next) {
    int length = matchLength;
    while (length > 0 && pattern.charAt(length) != next) {
      length = borders[length - 1];
    }
    return pattern.charAt(length) == next ? length + 1 : 0;
  }

  private static final class MapFunction extends BaseFunction {
    MapFunction() {
      super(
          "map", ArgumentConstraints.expression(), ArgumentConstraints.typeOf(JmesPathType.ARRAY));
    }

    @Override
    protected <T> T callFunction(Adapter<T> runtime, List<FunctionArgument<T>> arguments) {
      return runtime.createArray(
          runtime.toList(arguments.get(1).value()).stream()
              .map(arguments.get(0).expression()::search)
              .collect(Collectors.toList()));
    }
  }

  /** A function with the name and the argument types of one of the library's. */
  private static final class Replacement extends BaseFunction {
    private final Function<List<JsonNode>, JsonNode> body;

    Replacement(String name, Function<List<JsonNode>, JsonNode> body) {
      super(name, FunctionRegistry.defaultRegistry().getFunction(name).argumentConstraints());
      this.body = body;
    }

    @Override
    @SuppressWarnings("unchecked") // Only ExpressionRuntime calls it, so T is JsonNode.
    protected <T> T callFunction(Adapter<T> runtime, List<FunctionArgument<T>> arguments) {
      return (T)
          body.apply(
              arguments.stream()
                  .map(argument -> (JsonNode) argument.value())
                  .collect(Collectors.toList()));
    }
  }
}
