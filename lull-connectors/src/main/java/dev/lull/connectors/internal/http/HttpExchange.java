package dev.lull.connectors.internal.http;

import dev.lull.Durations;
import dev.lull.connectors.internal.http.TransportException.Code;
import dev.lull.connectors.internal.http.TransportException.Kind;
import io.netty.handler.proxy.ProxyConnectException;
import io.vertx.core.AsyncResult;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;
import javax.net.ssl.SSLException;

/** One request and its response. After {@link #start}, it runs on its shard's event loop. */
final class HttpExchange {
  private static final int PROXY_AUTHENTICATION_REQUIRED = 407;

  /** The time in which a server can end a consumed body, so that the connection can be reused. */
  private static final long LINGER_MS = 100;

  private final ConnectionPoolShard shard;
  private final ResponseBudget budget;
  private final HttpRequestSpec request;
  private final @Nullable ProxyRoute proxy;
  private final CompletableFuture<HttpResult> result = new CompletableFuture<>();
  private Buffer received = Buffer.buffer();
  private @Nullable HttpClientRequest sentRequest;
  private @Nullable HttpClientResponse startedResponse;
  private @Nullable ResponseBudget.Reservation reservation;
  private long allowedBytes = ResponseBudget.UNRESERVED_BYTES;
  private long timerId = -1;
  private BodyConsumer.State consumerState = BodyConsumer.State.UNRECOGNIZED;
  private long idleTimerId = -1;
  private volatile boolean isCancelled;
  private volatile boolean isFinished;

  HttpExchange(
      ConnectionPoolShard shard,
      ResponseBudget budget,
      HttpRequestSpec request,
      @Nullable ProxyRoute proxy) {
    this.shard = shard;
    this.budget = budget;
    this.proxy = proxy;
    this.request = request;
  }

  CompletableFuture<HttpResult> start(CompletionStage<Void> cancellation) {
    cancellation.whenComplete((ignored, failure) -> cancel());
    shard.context.runOnContext(ignored -> connect());
    return result;
  }

  private void cancel() {
    isCancelled = true;
    if (!isFinished) {
      shard.context.runOnContext(ignored -> fail(Code.CANCELLED, "cancelled"));
    }
  }

  private void connect() {
    if (isCancelled) {
      shard.release();
      return;
    }
    Duration timeout = request.timeout;
    if (timeout != null) {
      long timeoutMs = Math.max(1, timeout.toMillis());
      String reason = "timed out after " + Durations.format(timeout);
      timerId = shard.context.owner().setTimer(timeoutMs, id -> fail(Code.TIMEOUT, reason));
    }
    if (proxy != null) {
      request.options.setProxyOptions(proxy.createOptions());
    }
    try {
      shard.selectClient(request).request(request.options, this::writeRequest);
    } catch (RuntimeException clientClosed) {
      shard.release();
      fail(clientClosed);
    }
  }

  private void writeRequest(AsyncResult<HttpClientRequest> connectResult) {
    // A connection attempt cannot be aborted, so it counts against the shard until it ends.
    if (connectResult.failed()) {
      shard.release();
      fail(connectResult.cause());
      return;
    }
    HttpClientRequest clientRequest = connectResult.result();
    clientRequest.exceptionHandler(this::fail);
    if (isFinished || isCancelled) {
      shard.release();
      clientRequest.connection().close();
      return;
    }
    sentRequest = clientRequest;
    // Otherwise Vert.x logs each reset connection, which the result already reports.
    clientRequest.connection().exceptionHandler(reported -> {});
    clientRequest.response().onSuccess(this::readResponse).onFailure(this::fail);
    Buffer body = request.body;
    // The exchange may last minutes, and must not keep a large prompt in memory.
    request.body = null;
    (body == null ? clientRequest.end() : clientRequest.end(body)).onFailure(this::fail);
  }

  private void readResponse(HttpClientResponse response) {
    response.exceptionHandler(this::fail);
    if (response.statusCode() < 200) {
      // Vert.x treats it as final, and would pass the real response to the next request.
      fail(
          Code.INCOMPLETE_RESPONSE,
          "interim status " + response.statusCode() + " is not supported");
      return;
    }
    if (proxy != null && response.statusCode() == PROXY_AUTHENTICATION_REQUIRED) {
      fail(Kind.NEVER_SENT, Code.PROXY_FAILED, "HTTP 407 Proxy Authentication Required");
      return;
    }
    startedResponse = response;
    restartIdleTimer(response);
    response.endHandler(ignored -> completeResponse(response, /* isTruncated= */ false));
    response.handler(chunk -> appendChunk(response, chunk));
  }

  private void appendChunk(HttpClientResponse response, Buffer chunk) {
    if (isFinished || consumerState == BodyConsumer.State.FINISHED) {
      return;
    }
    BodyConsumer consumer = request.bodyConsumer;
    if (consumer != null && response.statusCode() / 100 == 2) {
      consumer.appendChunk(chunk.getBytes());
      consumerState = consumer.getState();
    }
    if (consumer == null || consumerState == BodyConsumer.State.UNRECOGNIZED) {
      bufferChunk(response, chunk);
    } else {
      limitConsumer(response, consumer.getRetainedBytes());
    }
  }

  private void limitConsumer(HttpClientResponse response, long retainedBytes) {
    if (received.length() > 0) {
      received = Buffer.buffer(0);
    }
    if (retainedBytes > request.maxResponseBytes) {
      failAsTooLarge();
    } else if (consumerState == BodyConsumer.State.FINISHED) {
      cancelTimer(timerId);
      timerId = shard.context.owner().setTimer(LINGER_MS, id -> truncateResponse(response));
    } else {
      reserveMemory(response, retainedBytes);
    }
  }

  private void bufferChunk(HttpClientResponse response, Buffer chunk) {
    restartIdleTimer(response);
    int remainingBytes = request.maxResponseBytes - received.length();
    received.appendBuffer(chunk, 0, Math.min(remainingBytes, chunk.length()));
    if (chunk.length() <= remainingBytes) {
      reserveMemory(response, received.length());
      if (request.chunkListener != null) {
        request.chunkListener.accept(
            createResult(response, new byte[0], /* isTruncated= */ true), chunk.getBytes());
      }
    } else if (request.truncatesResponse) {
      truncateResponse(response);
    } else {
      failAsTooLarge();
    }
  }

  private void failAsTooLarge() {
    fail(
        Code.RESPONSE_TOO_LARGE,
        "body exceeds the limit of " + request.maxResponseBytes + " bytes");
  }

  private void restartIdleTimer(HttpClientResponse response) {
    Duration timeout = request.bodyIdleTimeout;
    if (timeout != null) {
      cancelTimer(idleTimerId);
      idleTimerId =
          shard.context.owner().setTimer(timeout.toMillis(), id -> truncateResponse(response));
    }
  }

  private void cancelTimer(long id) {
    if (id >= 0) {
      shard.context.owner().cancelTimer(id);
    }
  }

  /** Pauses a response that has outgrown its reservation, until the reservation has doubled. */
  private void reserveMemory(HttpClientResponse response, long usedBytes) {
    if (usedBytes <= allowedBytes) {
      return;
    }
    response.pause();
    if (reservation == null) {
      Runnable resume = () -> shard.context.runOnContext(ignored -> response.resume());
      reservation = budget.openReservation(request.partitionKey, resume);
    }
    long additionalBytes = Math.min(allowedBytes, request.maxResponseBytes - allowedBytes);
    allowedBytes += additionalBytes;
    if (!reservation.requestBytes(additionalBytes)) {
      // Vert.x would pool the paused connection once the last chunk is buffered, which would block
      // its next request. A graceful shutdown closes it at that point instead.
      response.request().connection().shutdown(Integer.MAX_VALUE);
    }
  }

  private void truncateResponse(HttpClientResponse response) {
    completeResponse(response, /* isTruncated= */ true);
    response.request().connection().close();
  }

  private void completeResponse(HttpClientResponse response, boolean isTruncated) {
    byte[] body = received.getBytes();
    if (proxy != null && !request.url.isSecure() && response.statusCode() >= 300) {
      body = proxy.redactErrorBody(body);
    }
    if (tryFinish()) {
      result.complete(createResult(response, body, isTruncated));
    }
  }

  private static HttpResult createResult(
      HttpClientResponse response, byte[] body, boolean isTruncated) {
    return new HttpResult(response.statusCode(), response.headers(), body, isTruncated);
  }

  private void fail(Throwable failure) {
    Code code = classifyFailure(failure);
    // The root cause has the most specific message, such as that a certificate has expired.
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    fail(code, code == Code.TLS_FAILED ? "TLS failed: " + reason : reason);
  }

  private Code classifyFailure(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SSLException) {
        return Code.TLS_FAILED;
      }
      if (cause instanceof ProxyConnectException) {
        return Code.PROXY_FAILED;
      }
      if (cause instanceof UnknownHostException) {
        return Code.DNS_FAILED;
      }
    }
    return sentRequest == null ? Code.CONNECT_FAILED : Code.INCOMPLETE_RESPONSE;
  }

  private void fail(Code code, String reason) {
    fail(sentRequest == null ? Kind.NEVER_SENT : Kind.MAY_HAVE_ARRIVED, code, reason);
  }

  private void fail(Kind kind, Code code, String reason) {
    boolean acceptsIncompleteBody =
        request.bodyIdleTimeout != null
            || (code == Code.INCOMPLETE_RESPONSE
                && consumerState != BodyConsumer.State.UNRECOGNIZED);
    if (!isFinished && startedResponse != null && acceptsIncompleteBody) {
      truncateResponse(startedResponse);
    }
    if (!tryFinish()) {
      return;
    }
    if (sentRequest != null) {
      sentRequest.connection().close();
    }
    String summary = kind == Kind.NEVER_SENT ? "no connection to " : "incomplete response from ";
    String detail =
        proxy == null ? ": " + reason : " via proxy " + proxy + ": " + proxy.redactMessage(reason);
    result.completeExceptionally(
        new TransportException(kind, code, summary + request.url + detail));
  }

  /** Releases the exchange's resources. Returns true only for the first call. */
  private boolean tryFinish() {
    if (isFinished) {
      return false;
    }
    isFinished = true;
    received = Buffer.buffer(0);
    if (reservation != null) {
      reservation.release();
    }
    cancelTimer(timerId);
    cancelTimer(idleTimerId);
    if (sentRequest != null) {
      shard.release();
    }
    return true;
  }
}
