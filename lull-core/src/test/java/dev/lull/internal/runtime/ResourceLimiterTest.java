package dev.lull.internal.runtime;

import static dev.lull.internal.execution.PermitSource.Admission.GRANTED;
import static dev.lull.internal.execution.PermitSource.Admission.NO_PERMIT;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The limiter bounds the total size of the in-flight data as well as the number of calls. */
class ResourceLimiterTest {
  private static final long THIRD_OF_LIMIT = ResourceLimiter.MAX_CHARS_IN_FLIGHT / 3;

  private final ResourceLimiter limiter = new ResourceLimiter(256, null);

  @Test
  void deniesPermitWhileSizeLimitIsReached() {
    assertThat(limiter.tryAcquire(THIRD_OF_LIMIT, null, false, 1)).isEqualTo(GRANTED);
    assertThat(limiter.getAvailablePermits(null, 1))
        .as("permits available for work of the same size")
        .isEqualTo(2);
    assertThat(limiter.tryAcquire(3 * THIRD_OF_LIMIT, null, false, 1)).isEqualTo(GRANTED);
    assertThat(limiter.tryAcquire(10, null, false, 1)).isEqualTo(NO_PERMIT);
    assertThat(limiter.getAvailablePermits(null, 1)).isZero();

    limiter.release(3 * THIRD_OF_LIMIT);

    assertThat(limiter.tryAcquire(10, null, true, 1)).isEqualTo(GRANTED);
  }

  @Test
  void grantsPermitToLargeWorkWhileSmallWorkIsInFlight() {
    limiter.tryAcquire(10, null, false, 1);

    assertThat(limiter.tryAcquire(4 * THIRD_OF_LIMIT, null, false, 1)).isEqualTo(GRANTED);
  }

  @Test
  void restoresPermitsAfterDeniedLargeWorkIsGone() {
    limiter.tryAcquire(10, null, false, 1);
    limiter.tryAcquire(4 * THIRD_OF_LIMIT, null, false, 1);
    assertThat(limiter.tryAcquire(4 * THIRD_OF_LIMIT, null, false, 1)).isEqualTo(NO_PERMIT);

    limiter.release(4 * THIRD_OF_LIMIT);

    assertThat(limiter.getAvailablePermits(null, 1)).isPositive();
  }

  @Test
  void keepsBacklogSizeEstimateWhenSmallWorkArrives() {
    limiter.tryAcquire(THIRD_OF_LIMIT, null, false, 1);
    limiter.setBacklog(true);

    assertThat(limiter.tryAcquire(10, null, false, 1)).isEqualTo(NO_PERMIT);
    assertThat(limiter.getAvailablePermits(null, 1)).isEqualTo(2);
  }
}
