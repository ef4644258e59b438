package dev.lull.connectors.internal.http;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.MultiMap;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NumericChars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterParserTest {
  private static final Instant NOW = Instant.parse("2022-07-01T10:00:00Z");
  private static final List<String> HTTP_DATES =
      List.of(
          "EEE, dd MMM yyyy HH:mm:ss 'GMT'",
          "EEEE, dd-MMM-yy HH:mm:ss 'GMT'",
          "EEE MMM ppd HH:mm:ss yyyy");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3                             |      | PT3S",
        "0                             |      | PT0S",
        "0.0001                        |      | PT0.001S",
        "9                             | 1500 | PT1.5S",
        "9                             | soon | PT9S",
        "99999999999999999999999       |      | P365D",
        "Fri, 01 Jul 2022 09:00:00 GMT |      | PT0S",
        "-1                            |      |",
        "NaN                           |      |",
        "1e9                           |      |",
        "tomorrow                      |      |",
        "                              |      |"
      })
  void parsesHeaders(String retryAfter, String millis, Duration expected) {
    MultiMap headers =
        retryAfter == null ? MultiMap.caseInsensitiveMultiMap() : createHeaders(retryAfter);
    if (millis != null) {
      headers.set("retry-after-ms", millis);
    }

    assertThat(RetryAfterParser.parseHeaders(headers, NOW)).isEqualTo(expected);
  }

  @Property(seed = "1", tries = 200)
  void parsesFractionalSecondsExactly(@ForAll @IntRange(max = 86_400_000) int millis) {
    MultiMap headers = createHeaders(BigDecimal.valueOf(millis, 3).toPlainString());

    assertThat(RetryAfterParser.parseHeaders(headers, NOW)).isEqualTo(Duration.ofMillis(millis));
  }

  @Property(seed = "2", tries = 200)
  void parsesEveryDateFormatRelativeToServerClock(
      @ForAll @IntRange(max = 20_000_000) int seconds,
      @ForAll @IntRange(min = -9999, max = 9999) int skew) {
    for (String pattern : HTTP_DATES) {
      DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(UTC);
      MultiMap headers = createHeaders(formatter.format(NOW.plusSeconds(seconds)));
      assertThat(RetryAfterParser.parseHeaders(headers, NOW)).hasSeconds(seconds);

      headers.set("Date", formatter.format(NOW));
      assertThat(RetryAfterParser.parseHeaders(headers, NOW.plusSeconds(skew))).hasSeconds(seconds);
    }
  }

  @Property(seed = "3", tries = 500)
  void returnsNullOrBoundedDelayForAnyText(
      @ForAll @NumericChars @Chars({'.', '-', ' ', ':', ',', 'e', 'J', 'u', 'l'}) String text) {
    Duration delay = RetryAfterParser.parseHeaders(createHeaders(text), NOW);

    assertThat(delay == null ? Duration.ZERO : delay)
        .isBetween(Duration.ZERO, RetryAfterParser.MAX_DELAY);
  }

  private static MultiMap createHeaders(String retryAfter) {
    return MultiMap.caseInsensitiveMultiMap().set("Retry-After", retryAfter);
  }
}
