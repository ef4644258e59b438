package dev.lull.internal.storage;

/** A newer Lull has migrated the database, so this node must not write to it. */
public final class NewerFormatException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NewerFormatException(long storedFormat, long supportedFormat) {
    super(
        "a newer Lull migrated the database to format "
            + storedFormat
            + ", but this version supports up to format "
            + supportedFormat
            + ". Upgrade Lull");
  }
}
