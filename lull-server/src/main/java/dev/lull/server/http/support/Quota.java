package dev.lull.server.http.support;

import java.util.HashMap;
import java.util.Map;

/**
 * A bounded amount that all requests share. A request that exceeds it gets a 429 and is not queued.
 *
 * <p>An owner may hold at most twice the amount that remains free: two thirds of the total if it is
 * alone. So an owner whose requests never finish cannot exhaust the quota for the others. An
 * owner's only lease just has to fit. Thread-safe.
 */
public final class Quota {
  private static final int MAX_HELD_TO_FREE_RATIO = 2;

  private final long total;
  private final String description;
  private final Map<QuotaOwner, Long> heldByOwner = new HashMap<>();
  private long free;

  /** {@code description} names the resource in the error message. */
  Quota(long total, String description) {
    this.total = total;
    this.description = description;
    this.free = total;
  }

  long getTotal() {
    return total;
  }

  /** Caps a request's charge below its owner's share, so that small requests fit beside it. */
  long capCharge(long amount) {
    return Math.min(amount, total / 8 * 5);
  }

  /**
   * Acquires {@code amount} for {@code owner}.
   *
   * @throws HttpProblemException if it does not fit
   */
  Lease acquire(QuotaOwner owner, long amount) {
    Lease lease = new Lease(owner);
    lease.resize(amount);
    return lease;
  }

  private synchronized void updateLease(Lease lease, QuotaOwner owner, long amount) {
    long freeAfter = free + lease.amount - amount;
    long heldByOtherLeases =
        heldByOwner.getOrDefault(owner, 0L) - (owner.equals(lease.owner) ? lease.amount : 0);
    boolean exceedsShare =
        heldByOtherLeases > 0 && heldByOtherLeases + amount > MAX_HELD_TO_FREE_RATIO * freeAfter;
    if (amount > 0 && (freeAfter < 0 || exceedsShare)) {
      String scope = freeAfter < 0 ? "this node" : owner.getKind() + " " + owner.getName();
      throw new HttpProblemException(
          429, scope + " has reached its limit on " + description + "; try again shortly");
    }
    addHeldAmount(lease.owner, -lease.amount);
    addHeldAmount(owner, amount);
    free = freeAfter;
    lease.owner = owner;
    lease.amount = amount;
  }

  private void addHeldAmount(QuotaOwner owner, long delta) {
    if (delta != 0) {
      heldByOwner.merge(owner, delta, (held, added) -> held + added == 0 ? null : held + added);
    }
  }

  /** The amount that one request holds. A change that does not fit throws, and has no effect. */
  final class Lease {
    private QuotaOwner owner;
    private long amount;

    private Lease(QuotaOwner owner) {
      this.owner = owner;
    }

    void resize(long newAmount) {
      if (newAmount != amount) {
        updateLease(this, owner, newAmount);
      }
    }

    void transferTo(QuotaOwner newOwner) {
      updateLease(this, newOwner, amount);
    }

    void release() {
      resize(0);
    }
  }
}
