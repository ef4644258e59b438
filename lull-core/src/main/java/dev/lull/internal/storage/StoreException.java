package dev.lull.internal.storage;

import javax.annotation.Nullable;

/** A failure of the database. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean outage;

  public StoreException(String message, boolean outage, @Nullable Throwable cause) {
    super(message, cause);
    this.outage = outage;
  }

  /** True if any request would have failed; false if this request's data caused the failure. */
  public boolean isOutage() {
    return outage;
  }
}
