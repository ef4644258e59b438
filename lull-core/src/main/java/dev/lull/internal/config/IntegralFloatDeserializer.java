package dev.lull.internal.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.lull.internal.util.JsonNodes;
import java.io.IOException;

/**
 * Reads 2.0 as an integer, as JSON Schema does. Jackson can only reject it, or also truncate 2.5.
 */
final class IntegralFloatDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1L;

  private IntegralFloatDeserializer(JsonDeserializer<?> delegate) {
    super(delegate);
  }

  static SimpleModule createModule() {
    return new SimpleModule()
        .setDeserializerModifier(
            new BeanDeserializerModifier() {
              @Override
              public JsonDeserializer<?> modifyDeserializer(
                  DeserializationConfig config,
                  BeanDescription type,
                  JsonDeserializer<?> original) {
                boolean isInteger =
                    original.logicalType() == LogicalType.Integer
                        && !type.getType().hasRawClass(Number.class);
                return isInteger ? new IntegralFloatDeserializer(original) : original;
              }
            });
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
    return new IntegralFloatDeserializer(delegate);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
        || parser.isNaN()
        || !JsonNodes.isInteger(DecimalNode.valueOf(parser.getDecimalValue()))) {
      return super.deserialize(parser, context);
    }
    try (JsonParser integer =
        BigIntegerNode.valueOf(parser.getDecimalValue().toBigInteger()).traverse()) {
      integer.nextToken();
      return super.deserialize(integer, context);
    }
  }
}
