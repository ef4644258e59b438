package dev.lull.server.config;

import dev.lull.SpendLimit;
import dev.lull.server.config.yaml.YamlValue;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code spend_limit}, which the top level, a bot, a step and a workflow can have. */
final class SpendLimitReader {
  private static final Pattern LIMIT =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,15})?)\\s*/\\s*(\\w+)");

  private SpendLimitReader() {}

  static SpendLimit readLimit(YamlValue value) {
    Matcher limit = LIMIT.matcher(value.asNonBlankString());
    for (SpendLimit.Period period : SpendLimit.Period.values()) {
      if (limit.matches() && period.getSymbol().equals(limit.group(2))) {
        return SpendLimit.of(new BigDecimal(limit.group(1)), period);
      }
    }
    throw value.newError("expected an amount per h, d or month, like 200/d");
  }
}
