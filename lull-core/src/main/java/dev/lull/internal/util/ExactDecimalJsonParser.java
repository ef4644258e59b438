package dev.lull.internal.util;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.math.BigDecimal;

/** Preserves the source text of decimals. Jackson would print 0.0000001 as 1E-7. */
public class ExactDecimalJsonParser extends JsonParserDelegate {

  public ExactDecimalJsonParser(JsonParser parser) {
    super(parser);
  }

  @Override
  public final BigDecimal getDecimalValue() throws IOException {
    BigDecimal value = super.getDecimalValue();
    return value.toString().equals(getText()) ? value : new LiteralDecimal(value, getText());
  }

  private static final class LiteralDecimal extends BigDecimal {
    private static final long serialVersionUID = 1L;

    private final String text;

    LiteralDecimal(BigDecimal value, String text) {
      super(value.unscaledValue(), value.scale());
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
