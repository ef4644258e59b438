package dev.lull.server.console;

import dev.lull.Lull;
import dev.lull.spi.SharedState;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Records sign-outs in the database, so that a copy of the cookie is rejected on every node and
 * after a restart. Thread-safe.
 */
final class LoginRegistry {
  private static final String SIGNED_OUT = "signed_out";
  private static final int MAX_CACHED_LOGINS = 10_000;

  private final Lull lull;

  /** The logins that were active when this node last checked, the least recently used first. */
  private final Set<String> activeLoginIds = new LinkedHashSet<>();

  LoginRegistry(Lull lull) {
    this.lull = lull;
  }

  /** Completes with whether the login has not signed out. Fails if the database is unavailable. */
  CompletableFuture<Boolean> checkActive(String loginId) {
    return getState(loginId)
        .get()
        .thenApply(
            state -> {
              boolean isActive = !state.has(SIGNED_OUT);
              cacheResult(loginId, isActive);
              return isActive;
            });
  }

  /** The record expires once the cookie has, so it needs no cleanup. */
  CompletableFuture<Void> signOut(String loginId) {
    return getState(loginId)
        .update(SessionCookies.LIFETIME, state -> state.deepCopy().put(SIGNED_OUT, true))
        .thenRun(() -> cacheResult(loginId, false));
  }

  /** Whether the database is unavailable and the login is cached as active. */
  boolean isActiveInOutage(String loginId) {
    return !lull.health().isReady() && isCached(loginId);
  }

  synchronized void cacheResult(String loginId, boolean isActive) {
    activeLoginIds.remove(loginId);
    if (isActive) {
      activeLoginIds.add(loginId);
    }
    if (activeLoginIds.size() > MAX_CACHED_LOGINS) {
      activeLoginIds.remove(activeLoginIds.iterator().next());
    }
  }

  private synchronized boolean isCached(String loginId) {
    return activeLoginIds.contains(loginId);
  }

  private SharedState getState(String loginId) {
    return lull.sharedState("console-login-" + loginId);
  }
}
