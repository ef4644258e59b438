package dev.lull.server.http.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QuotaTest {
  private static final QuotaOwner STALLED = QuotaOwner.ofStep("stalled");
  private static final QuotaOwner HEALTHY = QuotaOwner.ofBot("healthy");

  private final Quota quota = new Quota(900, "memory");

  @Test
  void limitsOneOwnerToTwoThirdsOfTotal() {
    assertThat(acquireUntilRejected(STALLED)).hasSize(600);
    assertThat(acquireUntilRejected(HEALTHY)).hasSize(200);
    assertThatThrownBy(() -> quota.acquire(QuotaOwner.ofStep("third"), 101))
        .hasMessageContaining("this node has reached its limit on memory");
  }

  @Test
  void admitsSmallLeaseBesideLargestLeaseOfSameOwner() {
    quota.acquire(STALLED, 1).resize(quota.capCharge(10_000));

    assertThat(acquireUntilRejected(STALLED)).isNotEmpty();
  }

  @Test
  void keepsLeaseWhenTransferExceedsShareOfNewOwner() {
    acquireUntilRejected(STALLED);
    Quota.Lease lease = quota.acquire(HEALTHY, 100);

    assertThatThrownBy(() -> lease.transferTo(STALLED)).hasMessageContaining("step stalled");
    assertThat(acquireUntilRejected(HEALTHY)).hasSize(100);
  }

  @Test
  void restoresTotalAfterRandomOperations() {
    Random random = new Random(1);
    List<Quota.Lease> leases = new ArrayList<>();
    int rejectedCount = 0;
    for (int i = 0; i < 1000; i++) {
      try {
        leases.add(quota.acquire(random.nextBoolean() ? STALLED : HEALTHY, random.nextInt(20)));
        leases.get(random.nextInt(leases.size())).resize(random.nextInt(20));
        leases.get(random.nextInt(leases.size())).transferTo(HEALTHY);
      } catch (HttpProblemException e) {
        rejectedCount++;
        leases.remove(random.nextInt(leases.size())).release();
      }
    }
    leases.forEach(Quota.Lease::release);

    assertThat(rejectedCount).isPositive();
    assertThat(acquireUntilRejected(HEALTHY)).hasSize(600);
  }

  private List<Quota.Lease> acquireUntilRejected(QuotaOwner owner) {
    List<Quota.Lease> leases = new ArrayList<>();
    try {
      while (true) {
        leases.add(quota.acquire(owner, 1));
      }
    } catch (HttpProblemException e) {
      return leases;
    }
  }
}
