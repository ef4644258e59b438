package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.ToolException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Keeps one session with a server, and replaces it on demand with backoff. Thread-safe. */
public final class SessionManager {
  /** The backoff is reset if no session had to be started for this long. */
  private static final Duration STABLE_PERIOD = Duration.ofMinutes(1);

  private final Supplier<McpTransport> transportFactory;
  private final Redactor redactor;
  private final DelayScheduler scheduler;
  private final Backoff backoff = new Backoff();
  private final Set<McpTransport> transports = ConcurrentHashMap.newKeySet();
  private CompletableFuture<Void> restartDelay = completedFuture(null);
  private CompletableFuture<Void> stablePeriod = completedFuture(null);
  private @Nullable CompletableFuture<McpSession> session;
  private boolean isClosed;

  public SessionManager(
      Supplier<McpTransport> transportFactory, Redactor redactor, DelayScheduler scheduler) {
    this.transportFactory = transportFactory;
    this.redactor = redactor;
    this.scheduler = scheduler;
  }

  /** Returns the current session, or else the next attempt to start one. */
  synchronized CompletableFuture<McpSession> acquireSession() {
    if (isClosed) {
      return failedFuture(createClosedException());
    }
    if (session != null && !session.isDone()) {
      return session;
    }
    if (session != null && !session.isCompletedExceptionally()) {
      if (session.join().acceptsRequests()) {
        return session;
      }
      session.join().drain();
    }
    session = restartDelay.thenCompose(elapsed -> startSession());
    return session;
  }

  private synchronized CompletionStage<McpSession> startSession() {
    if (stablePeriod.isDone()) {
      backoff.reset();
    }
    stablePeriod = scheduler.startDelay(STABLE_PERIOD);
    restartDelay = scheduler.startDelay(backoff.takeNextDelay());
    return negotiateSession(/* sendsProbe= */ true);
  }

  /**
   * Some servers exit or hang unless their first request is initialize, so they get a second try.
   */
  private synchronized CompletionStage<McpSession> negotiateSession(boolean sendsProbe) {
    if (isClosed) {
      return failedFuture(createClosedException());
    }
    McpTransport transport = transportFactory.get();
    transports.add(transport);
    transport.getTermination().thenRun(() -> transports.remove(transport));
    Negotiation negotiation = new Negotiation(transport, redactor, scheduler);
    return Futures.recoverWith(
        sendsProbe ? negotiation.detectRevision() : negotiation.performHandshake(),
        failure -> {
          boolean isProbeSuspected = sendsProbe && negotiation.isServerUnresponsive();
          transport.close();
          return isProbeSuspected
              ? negotiateSession(/* sendsProbe= */ false)
              : failedFuture(failure);
        });
  }

  private static ToolException createClosedException() {
    return ToolException.notDelivered("the client is closed", null);
  }

  /** Closes every transport, and returns a future of their termination. */
  public CompletableFuture<Void> close() {
    synchronized (this) {
      isClosed = true;
    }
    List<McpTransport> remaining = List.copyOf(transports);
    remaining.forEach(McpTransport::close);
    return CompletableFuture.allOf(
        remaining.stream().map(McpTransport::getTermination).toArray(CompletableFuture<?>[]::new));
  }
}
