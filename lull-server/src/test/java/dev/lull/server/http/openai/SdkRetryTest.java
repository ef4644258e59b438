package dev.lull.server.http.openai;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SdkRetryTest {
  @ParameterizedTest
  @CsvSource({
    "x-stainless-timeout,30,1,0,45",
    "x-stainless-read-timeout,29.5,3,1,90",
    "x-stainless-read-timeout,NOT_GIVEN,1,0,615",
    "x-stainless-timeout,600000,1,0,615",
    "unrelated,1,2,0,1230"
  })
  void followsEarlierAttemptOnlyWithinItsTimeouts(
      String header,
      String value,
      String retryCount,
      int earlierRetryCount,
      long maxElapsedSeconds) {
    SdkRetry retry = parseHeaders(Map.of(header, value, "x-stainless-retry-count", retryCount));

    assertThat(retry.canFollow(earlierRetryCount, Duration.ofSeconds(maxElapsedSeconds))).isTrue();
    assertThat(retry.canFollow(earlierRetryCount, Duration.ofSeconds(maxElapsedSeconds + 1)))
        .isFalse();
  }

  @Test
  void rejectsEarlierAttemptWithSameRetryCount() {
    assertThat(parseHeaders(Map.of("x-stainless-retry-count", "1")).canFollow(1, Duration.ZERO))
        .isFalse();
  }

  private static SdkRetry parseHeaders(Map<String, String> headers) {
    return new SdkRetry(name -> Optional.ofNullable(headers.get(name)));
  }
}
