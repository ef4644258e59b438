package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import io.burt.jmespath.JmesPathType;
import io.burt.jmespath.RuntimeConfiguration;
import io.burt.jmespath.jackson.JacksonRuntime;
import io.burt.jmespath.node.Node;
import io.burt.jmespath.node.NodeFactory;
import io.burt.jmespath.node.SliceNode;
import io.burt.jmespath.node.StandardNodeFactory;

/** The JMESPath runtime, with exact numbers. The library's own converts them to doubles. */
final class ExpressionRuntime extends JacksonRuntime {
  ExpressionRuntime() {
    super(
        RuntimeConfiguration.builder()
            .withFunctionRegistry(ExpressionFunctions.createRegistry())
            .build());
  }

  @Override
  public JsonNode parseString(String literal) {
    try {
      return JsonReader.STRICT.parseValue(literal);
    } catch (LullException e) {
      throw LullException.invalid("invalid expression: a literal is " + e.getMessage());
    }
  }

  /** Makes a slice of a non-array null, as specified. The library would return an array. */
  @Override
  public NodeFactory<JsonNode> nodeFactory() {
    return new StandardNodeFactory<>(this) {
      @Override
      public Node<JsonNode> createSlice(Integer start, Integer stop, Integer step) {
        return new SliceNode<>(ExpressionRuntime.this, start, stop, step) {
          @Override
          public JsonNode search(JsonNode input) {
            return input.isArray() ? super.search(input) : createNull();
          }
        };
      }
    };
  }

  /** Treats NaN and infinity as null, so that they pass no comparison with a number. */
  @Override
  public JmesPathType typeOf(JsonNode value) {
    return value.isNumber() && !JsonNodes.isNumber(value) ? JmesPathType.NULL : super.typeOf(value);
  }

  @Override
  public int compare(JsonNode left, JsonNode right) {
    if (JsonNodes.isNumber(left) && JsonNodes.isNumber(right)) {
      return JsonNodes.toDecimal(left).compareTo(JsonNodes.toDecimal(right));
    }
    if (left.isContainerNode()) {
      // The library compares the keys of objects in quadratic time.
      return JsonNodes.areEqual(left, right) ? 0 : -1;
    }
    return super.compare(left, right);
  }
}
