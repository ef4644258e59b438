package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A model that responds with 400 to a request that violates its provider's transcript rules.
 * Otherwise it calls {@code refund}, then {@code get_order}, and then answers, skipping each call
 * whose result the prompt contains.
 */
abstract class StrictModelStub {
  static final String REFUND_RESULT = "receipt-1";
  static final String ORDER_RESULT = "status-refunded";
  static final String ANSWER = "{\"done\":true}";
  static final String ARGUMENTS = "{'order':'1002'}";

  final List<String> violations = new CopyOnWriteArrayList<>();

  /** The number of this model's own signatures or reasoning fields in the last request. */
  final AtomicInteger returnedStateCount = new AtomicInteger();

  private final String name = UUID.randomUUID().toString();
  private final AtomicInteger callCount = new AtomicInteger();

  StubResponse createResponse(JsonNode body) {
    List<String> results = new ArrayList<>();
    returnedStateCount.set(0);
    try {
      validateRequest(body, results);
    } catch (IllegalArgumentException violation) {
      violations.add(violation.getMessage() + " in " + body);
      return StubResponse.ofText(400, violation.getMessage());
    }
    if (results.stream().noneMatch(result -> result.contains(REFUND_RESULT))) {
      return createCall(body, "refund");
    }
    return results.get(results.size() - 1).contains(ORDER_RESULT)
        ? createAnswer(ANSWER.replace("\"", "\\\""))
        : createCall(body, "get_order");
  }

  /** Calls {@link #requireRule} for each rule, and adds each tool result to {@code results}. */
  abstract void validateRequest(JsonNode body, List<String> results);

  abstract StubResponse createCall(JsonNode body, String toolName);

  abstract StubResponse createAnswer(String escapedText);

  /** Returns a signature of {@code content} that no other stub produces. */
  final String createSignature(String content) {
    return "sig-" + (name + content).hashCode();
  }

  final void verifySignature(JsonNode signature, String content) {
    requireRule(signature.asText().equals(createSignature(content)), "the signature is invalid");
    returnedStateCount.incrementAndGet();
  }

  final String createCallId(String prefix) {
    return prefix + callCount.incrementAndGet();
  }

  static void requireRule(boolean isSatisfied, String message) {
    if (!isSatisfied) {
      throw new IllegalArgumentException(message);
    }
  }

  static void validateSchema(JsonNode schema) {
    requireRule(
        schema.path("type").asText().equals("object") && schema.path("properties").isObject(),
        "a schema must be an object with properties");
    requireRule(
        Stream.of("anyOf", "oneOf", "allOf", "not", "enum").noneMatch(schema::has),
        "a schema must not have a combinator at its root");
    for (JsonNode typed : schema.path("properties").findParents("type")) {
      requireRule(
          !typed.path("type").asText().equals("array") || typed.path("items").isObject(),
          "an array schema must have items");
    }
  }

  static String formatArguments() {
    return "'" + ARGUMENTS.replace("'", "\\'") + "'";
  }
}
