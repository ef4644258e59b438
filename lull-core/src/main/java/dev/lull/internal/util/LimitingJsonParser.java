package dev.lull.internal.util;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.lull.Limits;
import java.io.IOException;
import javax.annotation.Nullable;

/** Rejects JSON whose depth could overflow the stack, or whose numbers make arithmetic slow. */
public final class LimitingJsonParser extends ExactDecimalJsonParser {
  private static final int MAX_DIGITS = 1000;

  private int depth;

  public LimitingJsonParser(JsonParser parser) {
    super(parser);
  }

  @Override
  public @Nullable JsonToken nextToken() throws IOException {
    JsonToken token = super.nextToken();
    if (token == null) {
      return null;
    }
    if (token.isStructStart() && ++depth > Limits.JSON_DEPTH) {
      throw new JsonParseException(this, "nested deeper than " + Limits.JSON_DEPTH + " levels");
    }
    if (token.isStructEnd()) {
      depth--;
    }
    if (token.isNumeric() && exceedsDigitLimit(token)) {
      throw new JsonParseException(this, "a number has more than " + MAX_DIGITS + " digits");
    }
    return token;
  }

  private boolean exceedsDigitLimit(JsonToken number) throws IOException {
    return getTextLength() > MAX_DIGITS
        || (number == JsonToken.VALUE_NUMBER_FLOAT
            && Math.abs((long) delegate.getDecimalValue().scale()) > MAX_DIGITS);
  }
}
