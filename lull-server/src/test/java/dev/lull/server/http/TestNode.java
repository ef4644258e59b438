package dev.lull.server.http;

import dev.lull.Bot;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Step;
import dev.lull.Workflow;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.support.RequestLimits;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The API on a loopback port, over a real engine and SQLite. Each role has one token. */
final class TestNode implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** The chat request field that no model of a test node supports. */
  static final String UNSUPPORTED_FIELD = "logit_bias";

  final Lull lull;
  final HttpApi api;
  final Router router;
  final int port;
  private final Vertx vertx = Vertx.vertx();

  TestNode(Path directory, List<Bot> bots, List<Step<?, ?>> steps) {
    this(directory, bots, steps, RequestLimits.forHeap(256 << 20));
  }

  TestNode(Path directory, List<Bot> bots, List<Step<?, ?>> steps, RequestLimits limits) {
    this(directory, bots, steps, List.of(), limits);
  }

  TestNode(
      Path directory,
      List<Bot> bots,
      List<Step<?, ?>> steps,
      List<Workflow> workflows,
      RequestLimits limits) {
    LullBuilder builder = Lull.builder().database(directory.resolve("lull.db"));
    bots.forEach(builder::bot);
    steps.forEach(builder::step);
    workflows.forEach(builder::workflow);
    lull = builder.stopLimit(Duration.ZERO).start();
    List<ApiToken> tokens =
        Stream.of(Role.values())
            .map(role -> ApiToken.of("the-" + role, getSecret(role), role))
            .collect(Collectors.toList());
    FlowRegistry.ChatSupport support =
        (model, request) -> request.has(UNSUPPORTED_FIELD) ? List.of(UNSUPPORTED_FIELD) : List.of();
    api =
        new HttpApi(
            lull,
            TokenRegistry.of(tokens),
            FlowRegistry.of(bots, steps, workflows, support),
            limits);
    router = api.createRouter(vertx);
    port =
        waitForResult(HttpApi.createServer(vertx).requestHandler(router).listen(0, "127.0.0.1"))
            .actualPort();
  }

  static String getSecret(Role role) {
    return "secret-" + role.ordinal();
  }

  TestHttpClient createClient(Role role) {
    return createAnonymousClient().withHeader("Authorization", "Bearer " + getSecret(role));
  }

  TestHttpClient createAnonymousClient() {
    return new TestHttpClient(port);
  }

  @Override
  public void close() {
    lull.close();
    waitForResult(vertx.close());
  }

  private static <T> T waitForResult(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
