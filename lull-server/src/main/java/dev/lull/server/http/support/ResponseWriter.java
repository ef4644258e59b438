package dev.lull.server.http.support;

import dev.lull.DraftSubscription;
import dev.lull.server.auth.Revocation;
import dev.lull.view.DraftEvent;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Sends the response to one request, and releases the request's quotas when the response ends or
 * the client disconnects. Use it only on the request's event loop, where it also runs callbacks.
 */
public final class ResponseWriter {
  private final RoutingContext context;
  private final Function<HttpProblemException, ApiResponse> errorFormat;
  private final RequestLimits limits;
  private final Executor eventLoop;
  private final List<Runnable> cleanupActions = new ArrayList<>(2);
  private final JsonHeapEstimator heapEstimator = new JsonHeapEstimator();
  private final Quota.Lease bodyLease;
  private QuotaOwner owner;
  private @Nullable Revocation revocation;
  private Function<HttpProblemException, Buffer> streamErrorFormat = problem -> Buffer.buffer();

  // Volatile, since a worker thread may call cancelOnDisconnect.
  private volatile @Nullable CompletableFuture<?> cancellable;
  private volatile boolean completed;

  ResponseWriter(RoutingContext context, Endpoint endpoint, RequestLimits limits) {
    this.context = context;
    this.errorFormat = endpoint.getErrorFormat();
    this.limits = limits;
    this.owner = QuotaOwner.ofEndpoint(endpoint.getPath());
    this.bodyLease = limits.getBodyMemory().acquire(owner, 0);
    Context loop = context.vertx().getOrCreateContext();
    this.eventLoop = task -> loop.runOnContext(unused -> task.run());
    context.addEndHandler(result -> releaseResources());
  }

  /** Returns the Vert.x context, for a streamed response. */
  public RoutingContext getContext() {
    return context;
  }

  public RequestLimits getLimits() {
    return limits;
  }

  /**
   * Charges the request's body, and whatever it acquires from now on, to {@code newOwner}.
   *
   * @throws HttpProblemException if the body does not fit in that owner's share
   */
  public void setOwner(QuotaOwner newOwner) {
    bodyLease.transferTo(newOwner);
    owner = newOwner;
  }

  void setRevocation(Revocation tokenRevocation) {
    revocation = tokenRevocation;
  }

  /** Throws 401 if the token was revoked after authentication, as during a slow upload. */
  void checkNotRevoked() {
    if (revocation != null && revocation.isRevoked()) {
      throw new HttpProblemException(401, "the token was removed or changed during this request");
    }
  }

  /** Sets the last bytes of a response that fails after its headers are written. Default: none. */
  public void setStreamErrorFormat(Function<HttpProblemException, Buffer> format) {
    streamErrorFormat = format;
  }

  /** Writes server-sent events, after the headers if they are the first. */
  public Future<Void> writeEvents(Buffer events) {
    HttpServerResponse response = context.response();
    return writeWithMemoryQuota(
        events.length(),
        () -> {
          if (!response.headWritten()) {
            response
                .setChunked(true)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream; charset=utf-8")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .putHeader("x-accel-buffering", "no");
          }
          return response.write(events);
        });
  }

  /**
   * Writes the events of {@code drafts} until the request completes, and then closes it. It reads
   * only after the previous write, so a slow client's backlog stays in the subscription, which
   * bounds it.
   */
  public void relayDrafts(DraftSubscription drafts, Function<DraftEvent, Future<Void>> writer) {
    addCleanupAction(drafts::close);
    relayNextDrafts(drafts, writer);
  }

  private void relayNextDrafts(
      DraftSubscription drafts, Function<DraftEvent, Future<Void>> writer) {
    handleResult(
        drafts.readEvents(),
        events ->
            events.stream()
                .map(writer)
                .reduce((earlier, later) -> later)
                .ifPresent(
                    lastWrite -> lastWrite.onSuccess(written -> relayNextDrafts(drafts, writer))));
  }

  /** Charges a chunk of the body until the request completes, since its input stays in use. */
  void chargeBodyChunk(byte[] chunk) {
    heapEstimator.addChunk(chunk);
    Quota memory = limits.getBodyMemory();
    if (heapEstimator.getTreeBytes() > memory.getTotal()) {
      throw new HttpProblemException(413, "the body has too many JSON values for this node's heap");
    }
    bodyLease.resize(memory.capCharge(heapEstimator.getTotalBytes()));
  }

  /**
   * Runs {@code task}, whose cost grows with the request's body, and passes its result to {@code
   * callback} on the event loop. It runs on a worker thread unless the body is small.
   */
  public <T> void processBody(Supplier<T> task, Consumer<T> callback) {
    if (heapEstimator.isSmall()) {
      callback.accept(task.get());
    } else {
      runWithPermit(limits.getWorkers(), () -> runOnWorker(task), callback);
    }
  }

  private <T> CompletableFuture<T> runOnWorker(Supplier<T> task) {
    Future<T> result =
        context
            .vertx()
            .executeBlocking(promise -> promise.complete(task.get()), /* ordered= */ false);
    return result.toCompletionStage().toCompletableFuture();
  }

  /**
   * Sends {@code response}. Only a GET can be rejected for its response size, because any other
   * request has already taken effect.
   */
  public void send(ApiResponse response) {
    if (context.request().method().equals(HttpMethod.GET)) {
      writeWithMemoryQuota(response.getBodyLength(), () -> response.writeTo(context.response()));
    } else {
      response.writeTo(context.response());
    }
  }

  /**
   * Runs {@code writer}, and charges {@code byteCount} to the response memory until the write
   * completes.
   *
   * @throws HttpProblemException if the quota is exhausted
   */
  public Future<Void> writeWithMemoryQuota(int byteCount, Supplier<Future<Void>> writer) {
    Quota memory = limits.getResponseMemory();
    long charge =
        byteCount > RequestLimits.MAX_SMALL_RESPONSE_BYTES ? memory.capCharge(byteCount) : 0;
    Quota.Lease lease = memory.acquire(owner, charge);
    return Future.<Void>future(written -> writer.get().onComplete(written))
        .onComplete(written -> lease.release());
  }

  /** Runs {@code read} with a database read permit, and sends its result as JSON. */
  public <T> void sendReadResult(Supplier<CompletableFuture<T>> read) {
    runWithPermit(limits.getReads(), read, value -> send(ApiResponse.ok(value)));
  }

  /** Sends the response for {@code result}, or its error. A disconnect does not cancel it. */
  public <T> void send(CompletableFuture<T> result, Function<T, ApiResponse> response) {
    handleResult(result, value -> send(response.apply(value)));
  }

  /**
   * Sends the result of {@code task}, which may wait up to {@code timeout}. Acquires the waiter
   * quota first, starts {@code task} through {@link #processBody}, and cancels the wait on
   * disconnect.
   */
  public <T> void sendAfterWait(
      Duration timeout,
      Function<Duration, CompletableFuture<T>> task,
      Function<T, ApiResponse> response) {
    handleAfterWait(timeout, task, value -> send(response.apply(value)));
  }

  /** Like {@link #sendAfterWait}, for a {@code callback} that writes the response itself. */
  public <T> void handleAfterWait(
      Duration timeout, Function<Duration, CompletableFuture<T>> task, Consumer<T> callback) {
    if (!timeout.isZero()) {
      acquireUntilComplete(limits.getWaiters());
    }
    Duration cappedTimeout =
        timeout.compareTo(RequestLimits.MAX_WAIT_TIMEOUT) > 0
            ? RequestLimits.MAX_WAIT_TIMEOUT
            : timeout;
    processBody(
        () -> cancelOnDisconnect(task.apply(cappedTimeout)),
        result -> handleResult(result, callback));
  }

  /** Passes {@code result} to {@code callback}, or sends its error. Completes after either. */
  public <T> CompletableFuture<T> handleResult(CompletableFuture<T> result, Consumer<T> callback) {
    return result.whenCompleteAsync(
        (value, failure) ->
            runHandlingErrors(
                failure == null ? () -> callback.accept(value) : () -> sendError(failure)),
        eventLoop);
  }

  /** Like {@link #handleResult}, but starts {@code task} with a permit, if still connected. */
  public <T> void runWithPermit(
      AsyncSemaphore semaphore, Supplier<CompletableFuture<T>> task, Consumer<T> callback) {
    QuotaOwner permitOwner = owner;
    CompletableFuture<T> result =
        semaphore
            .acquire(permitOwner)
            .thenComposeAsync(
                permit -> completed ? createCancelledFuture() : task.get(), eventLoop);
    handleResult(result, callback).whenComplete((value, failure) -> semaphore.release(permitOwner));
  }

  private static <T> CompletableFuture<T> createCancelledFuture() {
    return CompletableFuture.failedFuture(new CancellationException());
  }

  /** Cancels {@code future} if the client disconnects. Replaces any earlier future. */
  public <T> CompletableFuture<T> cancelOnDisconnect(CompletableFuture<T> future) {
    cancellable = future;
    if (completed) {
      future.cancel(false);
    }
    return future;
  }

  /**
   * Acquires one unit of {@code quota} for a wait or a stream, until the request completes.
   * Revocation of the token ends such a request.
   *
   * @throws HttpProblemException if the quota is exhausted
   */
  public void acquireUntilComplete(Quota quota) {
    addCleanupAction(quota.acquire(owner, 1)::release);
    if (revocation != null) {
      endOnRevocation(revocation);
    }
  }

  private void endOnRevocation(Revocation tokenRevocation) {
    Runnable listener = () -> eventLoop.execute(() -> runHandlingErrors(this::checkNotRevoked));
    tokenRevocation.addListener(listener);
    addCleanupAction(() -> tokenRevocation.removeListener(listener));
  }

  /** Ends the request with {@code error} unless it completes within {@code timeout}. */
  public void failAfterTimeout(Duration timeout, HttpProblemException error) {
    long timerId =
        context.vertx().setTimer(Math.max(1, timeout.toMillis()), id -> sendError(error));
    addCleanupAction(() -> context.vertx().cancelTimer(timerId));
  }

  /** Runs {@code action} unless the request has completed. Sends any exception as an error. */
  public void runHandlingErrors(Runnable action) {
    try {
      if (!completed) {
        action.run();
      }
    } catch (RuntimeException e) {
      sendError(e);
    }
  }

  /** Sends an error response, or ends the response if its headers are already written. */
  void sendError(Throwable failure) {
    HttpProblemException problem = HttpProblemException.fromFailure(failure);
    if (completed) {
      return;
    }
    if (context.response().headWritten()) {
      context.response().end(streamErrorFormat.apply(problem));
    } else {
      EarlyErrorResponse.send(context, errorFormat.apply(problem));
    }
  }

  void addCleanupAction(Runnable cleanup) {
    cleanupActions.add(cleanup);
  }

  private void releaseResources() {
    completed = true;
    if (cancellable != null) {
      cancellable.cancel(false);
    }
    bodyLease.release();
    cleanupActions.forEach(Runnable::run);
    cleanupActions.clear();
  }
}
