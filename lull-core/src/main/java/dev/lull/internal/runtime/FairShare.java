package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.execution.TimerQueueName;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Divides one model's or destination's capacity among the queues that wait for it, by start-time
 * fair queueing. A queue's share does not depend on its length. Work with a deadline gets a larger
 * share, not the whole, so that it cannot starve other work. Low-priority work gets only what the
 * other queues leave.
 */
final class FairShare {
  private static final long PRIORITY_COST = 1;
  private static final long DEFAULT_COST = 16;

  private long virtualTime;

  /** Returns the queue to serve next from the non-empty {@code candidates}, and charges it. */
  TimerBuffer chooseNext(List<TimerBuffer> candidates) {
    // A queue that was idle has saved no credit.
    candidates.forEach(queue -> queue.virtualTime = Math.max(queue.virtualTime, virtualTime));
    TimerBuffer next =
        Collections.min(
            candidates,
            Comparator.comparing(TimerBuffer::isLowPriority)
                .thenComparing(FairShare::isRetryProbe)
                .thenComparingLong(queue -> queue.virtualTime + getCost(queue)));
    virtualTime = next.virtualTime;
    next.virtualTime += getCost(next);
    return next;
  }

  private static boolean isRetryProbe(TimerBuffer queue) {
    return queue.getKind() == TimerQueueName.Kind.RETRY && queue.isProbing();
  }

  private static long getCost(TimerBuffer queue) {
    return requireNonNull(queue.getFirst()).hasPriority() ? PRIORITY_COST : DEFAULT_COST;
  }
}
