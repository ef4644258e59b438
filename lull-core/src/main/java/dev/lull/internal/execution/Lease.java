package dev.lull.internal.execution;

import dev.lull.internal.config.ResourceName;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.TimerRecord;
import java.util.OptionalLong;

/**
 * The right to report the result of an attempt. Its expiry is the timer whose row number is its
 * token, so a renewal rewrites no state. The token determines whose result counts; clocks only
 * determine when another node takes over.
 */
@StoredDocument
public final class Lease {
  private String node = "";
  private long token;

  /** Creates a lease. The key is locked, so no other node can create one concurrently. */
  public static Lease acquire(CommandContext context, ResourceName owner) {
    RowId id = RowId.of(context.getKey(), context.nextRandomId());
    String queue = TimerQueueName.format(TimerQueueName.Kind.LEASE, owner);
    TimerRecord expiry =
        TimerRecord.of(id, queue, context.getTimeMs() + context.getConfig().getLeaseMs());
    context.getRecords().put(TimerRecord.TABLE, id.getRowNumber(), expiry);
    return create(context, id.getRowNumber());
  }

  /** A send that directly follows a model call reuses its lease, which saves two timer writes. */
  public static Lease acquireForSend(CommandContext context, ResourceName owner) {
    OptionalLong reusableToken = context.pollReusableLease();
    if (reusableToken.isEmpty()) {
      return acquire(context, owner);
    }
    context
        .getActions()
        .getReusedLeases()
        .add(RowId.of(context.getKey(), reusableToken.getAsLong()));
    return create(context, reusableToken.getAsLong());
  }

  private static Lease create(CommandContext context, long token) {
    Lease lease = new Lease();
    lease.node = context.getNodeId();
    lease.token = token;
    return lease;
  }

  /**
   * Called when the attempt has ended. A lease that is overdue for renewal is not reused, since its
   * takeover would leave the outcome of the send unknown.
   */
  public void offerForReuse(CommandContext context) {
    if (context.getTimeMs() - getRenewedAt(context) < context.getConfig().getLeaseRenewalMs()) {
      context.offerLeaseForReuse(token);
    }
  }

  /** When the lease was acquired or last renewed. */
  public long getRenewedAt(CommandContext context) {
    return getExpiresAt(context) - context.getConfig().getLeaseMs();
  }

  private long getExpiresAt(CommandContext context) {
    TimerRecord expiry = context.getRecords().get(TimerRecord.TABLE, token);
    return expiry == null ? 0 : expiry.getDueAt();
  }

  public long getToken() {
    return token;
  }

  public boolean hasExpired(CommandContext context) {
    return getExpiresAt(context) <= context.getTimeMs();
  }

  /** The error of an attempt that another node took over. */
  public String describeExpiry() {
    return "node " + node + " crashed or was unresponsive, and its lease expired";
  }
}
