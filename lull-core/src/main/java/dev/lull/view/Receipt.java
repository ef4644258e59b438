package dev.lull.view;

import com.google.auto.value.AutoValue;

/** The acknowledgement that a message, edit or deletion is committed. */
@AutoValue
public abstract class Receipt {
  Receipt() {}

  /** Creates a receipt with these properties. */
  public static Receipt of(String id, long version, boolean duplicate) {
    return new AutoValue_Receipt(id, version, duplicate);
  }

  /** Returns the message id. */
  public abstract String id();

  /** Returns the conversation's version after the commit. */
  public abstract long version();

  /** Returns whether the request was a duplicate and changed nothing. */
  public abstract boolean duplicate();
}
