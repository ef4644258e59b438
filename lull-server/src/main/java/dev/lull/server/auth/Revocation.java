package dev.lull.server.auth;

import java.util.HashSet;
import java.util.Set;

/** Tells open requests that their token was removed or changed. Thread-safe. */
public final class Revocation {
  private final Set<Runnable> listeners = new HashSet<>();
  private volatile boolean isRevoked;

  public boolean isRevoked() {
    return isRevoked;
  }

  /** Runs {@code listener}, which must not block, on revocation or at once if that has happened. */
  public synchronized void addListener(Runnable listener) {
    if (isRevoked) {
      listener.run();
    } else {
      listeners.add(listener);
    }
  }

  public synchronized void removeListener(Runnable listener) {
    listeners.remove(listener);
  }

  public synchronized void revoke() {
    isRevoked = true;
    Set.copyOf(listeners).forEach(Runnable::run);
    listeners.clear();
  }
}
