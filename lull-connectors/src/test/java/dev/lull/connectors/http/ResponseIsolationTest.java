package dev.lull.connectors.http;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.internal.http.HttpDeliveryClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.model.ProviderSettings;
import dev.lull.connectors.model.ProviderType;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Provider;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Large responses from one host, over real sockets, with a budget that eight stalls exhaust. */
class ResponseIsolationTest {
  private static final int STALL_COUNT = 8;
  private static final String LARGE_TEXT = "x".repeat(1 << 20);

  private final StubHttpServer server = new StubHttpServer();
  private final HttpUrl url = HttpUrl.parse(server.getUrl());
  private final HttpTransport transport = new HttpTransport(server.getVertx(), Map.of(), 512 << 10);

  @AfterEach
  void stopServer() {
    transport.close();
    server.close();
  }

  @Test
  void receivesLargeAnswersWhileAnotherModelStalls() throws InterruptedException {
    ProviderSettings settings = ProviderSettings.builder().url(server.getUrl()).build();
    ModelRequest request = ModelRequest.builder("run_1").messages(List.of()).build();
    Provider stalledModel = ProviderType.HTTP.create(transport, settings);
    Provider healthyModel = ProviderType.HTTP.create(transport, settings);
    stallResponses(() -> stalledModel.call(request));

    server.respondWith(StubResponse.ofJson(200, "{'output':'" + LARGE_TEXT + "'}"));

    assertThat(startCalls(() -> healthyModel.call(request)))
        .allMatch(answer -> awaitResult(answer).output().asText().equals(LARGE_TEXT));
  }

  @Test
  void receivesLargeDownloadsWhileAnotherServiceStalls() throws InterruptedException {
    HttpDeliveryClient stalledService = new HttpDeliveryClient(transport, Redactor.of(url));
    HttpDeliveryClient healthyService = new HttpDeliveryClient(transport, Redactor.of(url));
    stallResponses(() -> startDownload(stalledService));

    server.respondWith(StubResponse.ofText(200, LARGE_TEXT));

    assertThat(startCalls(() -> startDownload(healthyService)))
        .allMatch(response -> awaitResult(response).getText().equals(LARGE_TEXT));
  }

  private CompletionStage<HttpResult> startDownload(HttpDeliveryClient service) {
    return service
        .execute(HttpRequestSpec.get(url), new CompletableFuture<>())
        .thenApply(service::requireSuccess);
  }

  private <T> void stallResponses(Supplier<CompletionStage<T>> call) throws InterruptedException {
    CountDownLatch written = new CountDownLatch(STALL_COUNT);
    server.respondWith(
        request ->
            request
                .response()
                .setChunked(true)
                .write("x".repeat(200_000))
                .onSuccess(done -> written.countDown()));
    startCalls(call);
    assertThat(written.await(30, TimeUnit.SECONDS)).isTrue();
  }

  private static <T> List<CompletionStage<T>> startCalls(Supplier<CompletionStage<T>> call) {
    return Stream.generate(call).limit(STALL_COUNT).collect(Collectors.toList());
  }
}
