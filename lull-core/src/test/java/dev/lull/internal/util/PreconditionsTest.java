package dev.lull.internal.util;

import static dev.lull.fixtures.LullAssertions.assertRejected;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreconditionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PT0.01S|lease must be at least 1s, not 10ms",
        "PT-2S|lease must be at least 1s, not -2s",
        "P36501D|lease must be at most 36500d, not 36501d",
        "PT2562047788015215H|lease must be at most 36500d, not PT2562047788015215H",
        "PT-2562047788015215H|lease must be at least 1s, not PT-2562047788015215H"
      })
  void reportsValueAndLimitOfDurationOutOfRange(Duration value, String expectedMessage) {
    assertRejected(() -> Preconditions.checkMinDuration("lease", value, Duration.ofSeconds(1)))
        .hasMessage(expectedMessage);
  }

  @Test
  void reportsLengthAndLimitOfOversizedId() {
    assertRejected(() -> Preconditions.checkId("subject", "x".repeat(513)))
        .hasMessage("subject has 513 characters; the limit is 512");
  }
}
