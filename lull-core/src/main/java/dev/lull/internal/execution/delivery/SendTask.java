package dev.lull.internal.execution.delivery;

import com.google.auto.value.AutoValue;
import dev.lull.Destination;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.storage.RowId;
import dev.lull.spi.Outgoing;

/** A post-commit action that sends one part of a delivery, or verifies that it arrived. */
@AutoValue
public abstract class SendTask {

  /** Creates a task. The getters describe the parameters. */
  public static SendTask of(
      RowId lease,
      long leasedAt,
      Permit permit,
      Destination destination,
      Outgoing.Builder outgoing,
      boolean isVerification) {
    return new AutoValue_SendTask(lease, leasedAt, permit, destination, outgoing, isVerification);
  }

  /** The key and the token of the attempt's lease. */
  public abstract RowId getLease();

  /** When the lease was acquired or last renewed. */
  public abstract long getLeasedAt();

  public abstract Permit getPermit();

  public abstract Destination getDestination();

  public abstract Outgoing.Builder getOutgoing();

  /** Whether to call the destination's verifier for an earlier send, instead of sending. */
  public abstract boolean isVerification();
}
