package dev.lull.connectors.internal.mcp;

import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Caches a server's tools. Only the first read waits for the server, and briefly. Thread-safe. */
public final class ToolCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(ToolCatalog.class);

  /** The longest time for which a model call or a tool call waits for a server to become ready. */
  static final Duration MAX_WAIT = Duration.ofSeconds(3);

  private final String serverName;
  private final SessionManager sessions;
  private final Redactor redactor;
  private final DelayScheduler scheduler;
  private final Backoff backoff = new Backoff();
  private final CompletableFuture<Void> firstRefresh = new CompletableFuture<>();
  private final CompletableFuture<Void> firstWait = new CompletableFuture<>();
  private State state = State.NEW;
  private boolean isInvalidated;
  private CompletableFuture<Void> expiry = new CompletableFuture<>();
  private @Nullable Map<String, ToolDefinition> tools;
  private @Nullable String lastError;

  private enum State {
    NEW,
    /** Includes the delay after a refresh, which limits their rate. */
    REFRESHING,
    IDLE,
    CLOSED
  }

  public ToolCatalog(
      String serverName, SessionManager sessions, Redactor redactor, DelayScheduler scheduler) {
    this.serverName = serverName;
    this.sessions = sessions;
    this.redactor = redactor;
    this.scheduler = scheduler;
  }

  /** Starts the first refresh if necessary, and returns its outcome. */
  public synchronized CompletionStage<Void> load() {
    if (state == State.NEW) {
      scheduler.startDelay(MAX_WAIT).thenRun(() -> firstWait.complete(null));
      startRefresh();
    }
    return firstRefresh.minimalCompletionStage();
  }

  /** Returns the definition of {@code name}, even if it is stale, or a {@link ToolException}. */
  CompletableFuture<ToolDefinition> findDefinition(String name) {
    load();
    return firstWait.thenApply(ignored -> getCachedDefinition(name));
  }

  private synchronized ToolDefinition getCachedDefinition(String name) {
    if (tools == null) {
      throw createUnavailableException(
          lastError == null ? "it has not yet listed its tools" : lastError);
    }
    if (state == State.IDLE && expiry.isDone()) {
      startRefresh();
    }
    ToolDefinition definition = tools.get(name);
    if (definition == null) {
      String suggestion =
          redactor.redactError(ErrorMessages.formatSuggestion(name, tools.keySet()));
      throw new ToolException(
          "MCP server " + serverName + " has no tool " + ErrorMessages.quote(name) + suggestion);
    }
    return definition;
  }

  /** Returns the failure of a call or discovery for which nothing was sent. */
  ToolException createUnavailableException(@Nullable String reason) {
    return ToolException.notDelivered(
        "MCP server " + serverName + " is unavailable: " + reason, null);
  }

  /** Refreshes the tools as soon as the rate limit allows. */
  public synchronized void invalidate() {
    isInvalidated = true;
    if (state == State.IDLE) {
      startRefresh();
    }
  }

  private void startRefresh() {
    state = State.REFRESHING;
    isInvalidated = false;
    sessions
        .acquireSession()
        .thenCompose(session -> ToolListing.fetchTools(session, redactor, scheduler))
        .whenComplete(this::completeRefresh);
  }

  private void completeRefresh(ToolListing listing, @Nullable Throwable failure) {
    if (failure == null) {
      recordSuccess(listing);
      firstWait.complete(null);
      firstRefresh.complete(null);
    } else {
      failRefresh(String.valueOf(Exceptions.unwrapCause(failure).getMessage()));
    }
  }

  private void failRefresh(String error) {
    recordFailure(error);
    firstWait.complete(null);
    firstRefresh.completeExceptionally(createUnavailableException(error));
  }

  private synchronized void recordSuccess(ToolListing listing) {
    if (lastError != null) {
      LOG.info("MCP server {} is available again", serverName);
    }
    lastError = null;
    tools = listing.getTools();
    expiry = scheduler.startDelay(listing.getTtl());
    backoff.reset();
    startCooldown();
  }

  private synchronized void recordFailure(String error) {
    if (lastError == null && state != State.CLOSED) {
      LOG.warn(
          "MCP server {} is unavailable, and will be retried: {}",
          serverName,
          redactor.formatReason(error));
    }
    lastError = error;
    isInvalidated = true;
    startCooldown();
  }

  private void startCooldown() {
    scheduler.startDelay(backoff.takeNextDelay()).thenRun(this::endCooldown);
  }

  private synchronized void endCooldown() {
    if (state == State.CLOSED) {
      return;
    }
    state = State.IDLE;
    if (isInvalidated) {
      startRefresh();
    }
  }

  /** Stops refreshing. */
  public void close() {
    synchronized (this) {
      state = State.CLOSED;
    }
    failRefresh("the client is closed");
  }
}
