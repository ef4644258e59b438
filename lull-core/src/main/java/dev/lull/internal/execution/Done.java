package dev.lull.internal.execution;

/** The result of a command that returns no value. */
public enum Done {
  DONE
}
