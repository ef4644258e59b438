package dev.lull;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "300ms,300",
    "2s,2000",
    "1.5m,90000",
    "12h,43200000",
    "30d,2592000000",
    ".5s,500",
    "0s,0",
    "' 2 Minutes ',120000",
    "1.0005s,1001",
    "9999999999d,863999999913600000"
  })
  void parsesNumberWithUnit(String text, long millis) {
    assertThat(Durations.parse(text)).isEqualTo(Duration.ofMillis(millis));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s", "-1s", "1M", "1w", "1,5s", "1e3s", "1h30m", "99999999999999d"})
  void rejectsAmbiguousOrMalformedText(String text) {
    assertRejected(() -> Durations.parse(text))
        .hasMessageContaining("\"" + text + "\" is not a duration");
  }

  @Test
  void suggestsUnitsForBareNumber() {
    assertThatThrownBy(() -> Durations.parse("5")).hasMessageContaining("write 5s or 5ms");
  }

  @ParameterizedTest
  @CsvSource({
    "0,0s",
    "1,1ms",
    "999,999ms",
    "1000,1s",
    "1500,1.5s",
    "90000,90s",
    "120000,2m",
    "86400000,1d"
  })
  void formatsWithLargestSuitableUnit(long millis, String text) {
    assertThat(Durations.format(Duration.ofMillis(millis))).isEqualTo(text);
  }

  @Property(seed = "1")
  void parsesEveryFormattedDuration(@ForAll @LongRange(max = 3_153_600_000_000L) long millis) {
    Duration duration = Duration.ofMillis(millis);

    assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
  }

  @Property(seed = "1")
  void parsesOrRejectsRandomText(@ForAll("generateRandomText") String text) {
    Throwable failure = catchThrowable(() -> Durations.parse(text));

    if (failure == null) {
      assertThat(Durations.parse(text)).isGreaterThanOrEqualTo(Duration.ZERO);
    } else {
      assertThat(failure).isInstanceOf(LullException.class);
    }
  }

  @Provide
  Arbitrary<String> generateRandomText() {
    return Arbitraries.strings().withChars("0199.- msdhM").ofMaxLength(6);
  }
}
