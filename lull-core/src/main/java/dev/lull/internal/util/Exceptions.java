package dev.lull.internal.util;

import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Helpers for the exceptions of futures. */
public final class Exceptions {
  private Exceptions() {}

  /** Returns the original exception, without the wrappers that futures add. */
  public static Throwable unwrapCause(Throwable failure) {
    boolean isWrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    Throwable cause = failure.getCause();
    return isWrapper && cause != null ? unwrapCause(cause) : failure;
  }
}
