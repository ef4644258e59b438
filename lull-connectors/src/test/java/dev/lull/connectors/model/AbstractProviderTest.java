package dev.lull.connectors.model;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Provides builders for a provider's settings and a request, and a stub server for its API. */
abstract class AbstractProviderTest {
  static final String KEY = "sk-test-5f3a9c1e7b";
  static StubHttpServer server;

  final ProviderSettings.Builder settings =
      ProviderSettings.builder().url(server.reset().getUrl()).model("m").apiKey(KEY);
  final ModelRequest.Builder request =
      ModelRequest.builder("run_1").messages(List.of(createUserMessage("Hi")));

  @BeforeAll
  static void startServer() {
    server = new StubHttpServer();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  static ChatMessage createUserMessage(String text) {
    return ChatMessage.of(Role.USER, text);
  }

  CompletionStage<Answer> callProvider(ProviderType type) {
    return type.create(server.getTransport(), settings.build()).call(request.build());
  }

  Answer getAnswer(ProviderType type, StubResponse response) {
    server.respondWith(response);
    return awaitResult(callProvider(type));
  }

  ModelException catchFailure(ProviderType type, StubResponse response) {
    ModelException failure =
        catchThrowableOfType(() -> getAnswer(type, response), ModelException.class);
    assertThat(failure).as("the failure").isNotNull();
    return failure;
  }

  /** Calls the provider, and returns the request that the server received. */
  RecordedRequest captureRequest(ProviderType type) {
    server.reset();
    getAnswer(type, ProviderResponses.createAnswer(type, "Hello"));
    return server.awaitRequest(0);
  }
}
