package dev.lull.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.net.http.HttpResponse;

/** An HTTP response from a node. */
final class NodeResponse {
  private final HttpResponse<String> response;

  NodeResponse(HttpResponse<String> response) {
    this.response = response;
  }

  int getStatus() {
    return response.statusCode();
  }

  JsonNode getJson() {
    return Json.parse(response.body());
  }

  boolean isAcknowledgement() {
    return getStatus() == 200 || getStatus() == 202;
  }

  /** Returns true for status 429 or 503 with a {@code Retry-After} header. */
  boolean isRetryable() {
    return (getStatus() == 429 || getStatus() == 503) && hasHeader("retry-after");
  }

  /** Returns true if the node had already stored the message or run. */
  boolean isDuplicate() {
    return hasHeader("idempotent-replayed") || getJson().path("duplicate").asBoolean();
  }

  private boolean hasHeader(String header) {
    return response.headers().firstValue(header).isPresent();
  }

  @Override
  public String toString() {
    return response + " " + response.body();
  }
}
