package dev.lull.server.http.support;

import dev.lull.internal.util.JsonCodec;
import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;

/** A fully buffered HTTP response. */
public final class ApiResponse {
  private final int status;
  private final byte[] body;
  private final MultiMap headers = MultiMap.caseInsensitiveMultiMap();

  private ApiResponse(int status, byte[] body) {
    this.status = status;
    this.body = body;
    if (status == 401) {
      setHeader("www-authenticate", "Bearer");
    }
    if (status == 429 || status == 503) {
      setHeader("retry-after", "1");
    }
  }

  /** Creates a response of any content type, with the headers that {@code status} requires. */
  public static ApiResponse of(int status, String contentType, byte[] body) {
    return new ApiResponse(status, body).setHeader(HttpHeaders.CONTENT_TYPE, contentType);
  }

  /** Creates a JSON response from a JSON tree or one of Lull's view types. */
  public static ApiResponse ofJson(int status, Object value) {
    return ofJson(status, JsonCodec.toBytes(value));
  }

  /** Creates a response from encoded JSON. */
  public static ApiResponse ofJson(int status, byte[] json) {
    // Without the charset, Windows PowerShell decodes the response as Latin-1.
    return of(status, "application/json; charset=utf-8", json);
  }

  /** Creates a 200 response from a JSON tree or one of Lull's view types. */
  public static ApiResponse ok(Object value) {
    return ofJson(200, value);
  }

  /** Creates a 204 response. */
  public static ApiResponse noContent() {
    return new ApiResponse(204, new byte[0]);
  }

  /** Sets a header. */
  public ApiResponse setHeader(CharSequence name, CharSequence value) {
    headers.set(name, value);
    return this;
  }

  /** Sets {@code Idempotent-Replayed} if the submission joined an existing run. */
  public ApiResponse setReplayed(boolean replayed) {
    return replayed ? setHeader("idempotent-replayed", "true") : this;
  }

  int getBodyLength() {
    return body.length;
  }

  /** Sends this response. The future completes once it is written. */
  public Future<Void> writeTo(HttpServerResponse response) {
    response.setStatusCode(status).headers().addAll(headers);
    return response.end(Buffer.buffer(Unpooled.wrappedBuffer(body)));
  }
}
