package dev.lull.server.http.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AsyncSemaphoreTest {
  private static final QuotaOwner STALLED = QuotaOwner.ofStep("stalled");
  private static final QuotaOwner HEALTHY = QuotaOwner.ofBot("healthy");

  private final AsyncSemaphore semaphore = new AsyncSemaphore(1, 3, "reads");

  @Test
  void grantsPermitsOfOneOwnerInOrder() {
    assertThat(semaphore.acquire(STALLED)).isDone();
    CompletableFuture<Void> second = semaphore.acquire(STALLED);
    CompletableFuture<Void> third = semaphore.acquire(STALLED);

    semaphore.release(STALLED);
    assertThat(second).isDone();
    assertThat(third).isNotDone();

    semaphore.release(STALLED);
    semaphore.release(STALLED);
    assertThat(semaphore.acquire(STALLED)).isDone();
    assertThat(semaphore.acquire(STALLED)).isNotDone();
    assertThat(semaphore.acquire(STALLED)).isNotDone();
  }

  @Test
  void servesOtherOwnerWhenOneOwnerFillsPermitsAndQueue() {
    assertThat(semaphore.acquire(STALLED)).isDone();
    CompletableFuture<Void> stalled = semaphore.acquire(STALLED);
    assertThat(semaphore.acquire(STALLED)).isNotDone();
    assertThatThrownBy(() -> semaphore.acquire(STALLED))
        .hasMessageContaining("step stalled has reached its limit on queued reads");

    assertThat(semaphore.acquire(HEALTHY)).isDone();
    CompletableFuture<Void> healthy = semaphore.acquire(HEALTHY);
    assertThat(healthy).isNotDone();
    semaphore.release(HEALTHY);

    assertThat(healthy).isDone();
    assertThat(stalled).isNotDone();
  }
}
