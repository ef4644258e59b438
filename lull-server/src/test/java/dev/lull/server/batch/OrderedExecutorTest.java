package dev.lull.server.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OrderedExecutorTest {
  private final List<Integer> results = new ArrayList<>();

  @Test
  void consumesResultsInSubmissionOrder() {
    CompletableFuture<Integer> firstResult = new CompletableFuture<>();
    try (OrderedExecutor<Integer> executor = new OrderedExecutor<>(2, results::add)) {
      executor.submit("a", firstResult::join);
      executor.submit("b", () -> 2);
      executor.submit("c", () -> firstResult.complete(1) ? 3 : 0);
      executor.drain();
    }
    assertThat(results).containsExactly(1, 2, 3);
  }

  @Test
  void runsTasksOfOneKeySequentially() {
    AtomicInteger counter = new AtomicInteger();
    try (OrderedExecutor<Integer> executor = new OrderedExecutor<>(8, results::add)) {
      for (int index = 0; index < 200; index++) {
        executor.submit("key", counter::getAndIncrement);
        assertThat(results).hasSize(index);
      }
      executor.drain();
    }
    assertThat(results).hasSize(200).isSorted();
  }

  @Test
  void boundsUnconsumedResults() {
    try (OrderedExecutor<Integer> executor = new OrderedExecutor<>(8, results::add)) {
      for (int count = 1; count <= 3 * OrderedExecutor.MAX_PENDING_TASKS; count++) {
        executor.submit("key" + count, () -> 0);
        assertThat(count - results.size()).isLessThanOrEqualTo(OrderedExecutor.MAX_PENDING_TASKS);
      }
    }
  }

  @Test
  void rethrowsExceptionOfTask() {
    try (OrderedExecutor<Integer> executor = new OrderedExecutor<>(1, results::add)) {
      executor.submit("a", () -> Integer.valueOf("x"));
      assertThatThrownBy(executor::drain).isInstanceOf(NumberFormatException.class);
    }
  }
}
