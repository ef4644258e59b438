package dev.lull.connectors.internal.http;

import io.netty.handler.codec.DateFormatter;
import io.vertx.core.MultiMap;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Parses the retry delay that a server requests. Each method returns null for malformed input. */
public final class RetryAfterParser {
  /** Exceeds every budget, and cannot overflow when added to a timestamp. */
  static final Duration MAX_DELAY = Duration.ofDays(365);

  /** Netty's date parser throws an exception for longer input. */
  private static final int MAX_DATE_CHARS = 64;

  private static final Pattern NUMBER = Pattern.compile("\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40}");

  private RetryAfterParser() {}

  /** Parses a number of seconds, which may have a fraction. */
  public static @Nullable Duration parseSeconds(@Nullable String number) {
    return parseNumber(number, 1000);
  }

  /** Parses {@code retry-after-ms}, or else {@code Retry-After} as seconds or as an HTTP date. */
  static @Nullable Duration parseHeaders(MultiMap headers, Instant now) {
    Duration delay = parseNumber(headers.get("retry-after-ms"), 1);
    if (delay == null) {
      delay = parseSeconds(headers.get("retry-after"));
    }
    return delay == null ? parseDateHeader(headers, now) : delay;
  }

  private static @Nullable Duration parseDateHeader(MultiMap headers, Instant now) {
    Instant retryAt = parseDate(headers.get("retry-after"));
    if (retryAt == null) {
      return null;
    }
    // The date is relative to the server's clock, which may differ from this node's.
    Instant serverNow = parseDate(headers.get("date"));
    long millis = Duration.between(serverNow == null ? now : serverNow, retryAt).toMillis();
    return toBoundedDuration(BigDecimal.valueOf(Math.max(0, millis)));
  }

  private static @Nullable Instant parseDate(@Nullable String text) {
    if (text == null || text.length() > MAX_DATE_CHARS) {
      return null;
    }
    Date date = DateFormatter.parseHttpDate(text);
    return date == null ? null : date.toInstant();
  }

  private static @Nullable Duration parseNumber(@Nullable String number, long unitMillis) {
    if (number == null || !NUMBER.matcher(number.strip()).matches()) {
      return null;
    }
    return toBoundedDuration(
        new BigDecimal(number.strip()).multiply(BigDecimal.valueOf(unitMillis)));
  }

  private static Duration toBoundedDuration(BigDecimal millis) {
    BigDecimal capped = millis.min(BigDecimal.valueOf(MAX_DELAY.toMillis()));
    return Duration.ofMillis(capped.setScale(0, RoundingMode.CEILING).longValue());
  }
}
