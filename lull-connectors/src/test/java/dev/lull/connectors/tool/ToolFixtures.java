package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Person;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import dev.lull.view.Outcome;
import java.util.concurrent.CompletionStage;
import org.assertj.core.api.AbstractThrowableAssert;

/** Requests and assertions for the tests of tool handlers. */
final class ToolFixtures {
  private ToolFixtures() {}

  /** Returns a write of a bot, whose arguments are the JSON {@code fields}. */
  static ToolRequest.Builder buildRequest(String fields) {
    return ToolRequest.builder("call_1", "refund")
        .arguments(parseObject(fields))
        .idempotencyKey("key_1")
        .bot("support")
        .conversation("chat-1")
        .sender(Person.of("u&1", null));
  }

  static CompletionStage<JsonNode> callTool(ToolHandler handler, String fields) {
    return handler.call(buildRequest(fields).build());
  }

  static AbstractThrowableAssert<?, ?> assertFailure(CompletionStage<?> call, Outcome expected) {
    ToolException failure = catchThrowableOfType(() -> awaitResult(call), ToolException.class);
    assertThat(failure).as("failure").isNotNull();
    assertThat(failure.outcome()).as(failure.getMessage()).isEqualTo(expected);
    return assertThat(failure);
  }
}
