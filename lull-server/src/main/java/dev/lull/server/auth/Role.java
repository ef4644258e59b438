package dev.lull.server.auth;

import java.util.Locale;

/** The permissions of a token. Each role includes the roles declared before it. */
public enum Role {
  /** A Prometheus server: reads {@code /metrics}. */
  METRICS,
  /** An application: posts messages, submits runs and reads both. */
  CLIENT,
  /** Approves and rejects drafts. */
  REVIEWER,
  /** Erases conversations and handles dead letters. */
  OPERATOR;

  /** Returns whether this role has every permission of {@code other}. */
  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }

  /** Returns the name used in the configuration. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
