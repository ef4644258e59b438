package dev.lull.server.http.support;

import dev.lull.LullException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses timestamps in unambiguous formats. */
final class TimestampParser {
  private static final int SECONDS_DIGITS = 10;

  /**
   * Seconds or milliseconds, of the years 2001 to 2286. A number of another length could be either,
   * or a date such as 20220701. Windows PowerShell wraps the number in {@code /Date()/}.
   */
  private static final Pattern UNIX_TIME =
      Pattern.compile("(?:/Date\\()?(([1-9]\\d{9}(?:\\d{3})?)(?:\\.\\d{1,12})?)(?:\\)/)?");

  private static final DateTimeFormatter ISO_FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("['T'][' ']")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[' '][XXX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimestampParser() {}

  /** Like {@link #parse}, and also accepts a date, which stands for its start in UTC. */
  static Instant parseTimestampOrDate(String text) {
    try {
      return LocalDate.parse(text.strip()).atStartOfDay(ZoneOffset.UTC).toInstant();
    } catch (DateTimeParseException notADate) {
      return parse(text);
    }
  }

  static Instant parse(String text) {
    Matcher unix = UNIX_TIME.matcher(text.strip());
    if (unix.matches()) {
      int decimalShift = unix.group(2).length() == SECONDS_DIGITS ? 3 : 0;
      BigDecimal millis = new BigDecimal(unix.group(1)).movePointRight(decimalShift);
      int nanos = millis.remainder(BigDecimal.ONE).movePointRight(6).intValue();
      return Instant.ofEpochMilli(millis.longValue()).plusNanos(nanos);
    }
    try {
      return OffsetDateTime.parse(text.strip(), ISO_FORMAT).toInstant();
    } catch (DateTimeParseException e) {
      throw LullException.invalid(
          "\""
              + text
              + "\" is not an unambiguous timestamp: write ISO 8601 with an offset, such as"
              + " 2022-07-01T10:00:00Z, or Unix seconds (10 digits) or milliseconds (13)");
    }
  }
}
