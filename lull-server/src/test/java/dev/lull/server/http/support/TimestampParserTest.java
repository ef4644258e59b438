package dev.lull.server.http.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampParserTest {
  @ParameterizedTest
  @CsvSource({
    "2022-07-01T10:00:00Z,              2022-07-01T10:00:00Z",
    "2022-07-01t10:00z,                 2022-07-01T10:00:00Z",
    "2022-07-01T12:00:00.1234567+02:00, 2022-07-01T10:00:00.1234567Z",
    "2022-07-01T12:00:00+0200,          2022-07-01T10:00:00Z",
    "2022-07-01 12:00:00+02,            2022-07-01T10:00:00Z",
    "2022-07-01 05:00:00 -0500,         2022-07-01T10:00:00Z",
    "1656669600,                        2022-07-01T10:00:00Z",
    "1656669600.000100,                 2022-07-01T10:00:00.0001Z",
    "1656669600123,                     2022-07-01T10:00:00.123Z",
    "/Date(1656669600123)/,             2022-07-01T10:00:00.123Z",
  })
  void parsesUnambiguousTimestamps(String text, Instant expected) {
    assertThat(TimestampParser.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2022-07-01T10:00:00",
        "2022-07-01",
        "01/07/2022 10:00",
        "2022-02-30T10:00:00Z",
        "20220701",
        "20220701100000",
        "1656669600123456",
        "0",
        ""
      })
  void rejectsAmbiguousTimestamps(String text) {
    assertThatThrownBy(() -> TimestampParser.parse(text))
        .hasMessageContaining("not an unambiguous timestamp");
  }

  @Property(seed = "1", tries = 200)
  void parsesEveryFormatToSameInstant(
      @ForAll @LongRange(min = 1_000_000_000, max = 9_999_999_999L) long seconds,
      @ForAll @IntRange(min = -48, max = 56) int quarterHours) {
    Instant time = Instant.ofEpochSecond(seconds);
    String iso = time.atOffset(ZoneOffset.ofTotalSeconds(quarterHours * 900)).toString();

    assertThat(TimestampParser.parse(iso)).isEqualTo(time);
    assertThat(TimestampParser.parse(Long.toString(seconds))).isEqualTo(time);
    assertThat(TimestampParser.parse(seconds + "000")).isEqualTo(time);
  }
}
