package dev.lull.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** An HTTP response with assertion helpers. */
final class TestResponse {
  private final HttpResponse<String> response;

  TestResponse(HttpResponse<String> response) {
    this.response = response;
  }

  int getStatus() {
    return response.statusCode();
  }

  /** The header, or "" if there is none. */
  String getHeader(String name) {
    return response.headers().firstValue(name).orElse("");
  }

  String getBody() {
    return response.body();
  }

  JsonNode parseJson() {
    return Json.parse(getBody());
  }

  /** The value at a JSON pointer, as text. */
  String getTextAt(String pointer) {
    return parseJson().requiredAt(pointer).asText();
  }

  /** Returns {@code field} of each item in {@code array}. */
  List<String> getFieldValues(String array, String field) {
    List<String> values = new ArrayList<>();
    parseJson().required(array).forEach(item -> values.add(item.required(field).asText()));
    return values;
  }

  TestResponse assertStatus(int status) {
    assertThat(getStatus()).as(getBody()).isEqualTo(status);
    return this;
  }

  TestResponse assertProblem(int status, String cause) {
    assertStatus(status);
    assertThat(getHeader("content-type")).isEqualTo("application/problem+json");
    assertThat(getTextAt("/detail")).contains(cause);
    return this;
  }
}
