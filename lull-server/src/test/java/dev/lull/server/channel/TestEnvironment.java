package dev.lull.server.channel;

import dev.lull.Lull;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The four fake services, a model server, and a Lull server with one bot per service. */
final class TestEnvironment implements AutoCloseable {
  static final String TOKEN = "an-operator-token-for-tests";

  final FakeTelegramServer telegram = new FakeTelegramServer();
  final FakeSlackServer slack = new FakeSlackServer();
  final FakeWhatsAppServer whatsApp = new FakeWhatsAppServer();
  final FakeChatwootServer chatwoot = new FakeChatwootServer();
  final List<FakeChatServer> services = List.of(telegram, slack, whatsApp, chatwoot);
  final EchoModelServer model = new EchoModelServer();

  private final AtomicLong lastUserId = new AtomicLong(100);
  private final StringBuilder botsYaml = new StringBuilder();
  private final List<Server> servers = new ArrayList<>();
  private Server server;
  private Path config;
  private String database = "lull.db";
  private String url;

  TestEnvironment() {
    services.forEach(
        service -> addBot(service.getType(), "own", service.formatChannelConfig(""), ""));
  }

  void addBot(String name, String modelName, String channel, String extraKeys) {
    String format = "  %s: {models: [%s], window: 20ms, channel: %s%s}%n";
    botsYaml.append(String.format(format, name, modelName, channel, extraKeys));
  }

  void setDatabase(String url) {
    database = url;
  }

  Path writeConfig(Path directory, String lease) {
    String yaml =
        String.join(
            "\n",
            "server: {port: 0}",
            "database: \"" + database + "\"",
            "lease: " + lease,
            "stop_limit: 0s",
            "tokens: {ops: {secret: " + TOKEN + ", role: operator}}",
            "destinations: {team: {type: webhook, url: \"%1$s/team\"}}",
            "models:",
            "  own: {provider: http, url: \"%1$s/bot\"}",
            "  seeing: {provider: openai, model: m, url: \"%1$s/v1\"}",
            "bots:\n");
    try {
      return Files.writeString(
          directory.resolve("lull.yaml"), String.format(yaml, model.server.getUrl()) + botsYaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void startServer(Path config) {
    this.config = config;
    servers.add(Server.start(config, Map.of()));
    selectServer(servers.get(servers.size() - 1));
  }

  CompletableFuture<?> reloadServer() {
    return server.reloadConfig();
  }

  void restartServer() {
    servers.remove(server);
    server.close();
    startServer(config);
  }

  /** Sends later requests to the other of two nodes, which the first call starts. */
  void switchNode() {
    if (servers.size() == 1) {
      startServer(config);
    } else {
      selectServer(servers.get(1 - servers.indexOf(server)));
    }
  }

  private void selectServer(Server selected) {
    server = selected;
    setServerUrl(selected.getUrl().toString());
  }

  void setServerUrl(String address) {
    url = address;
  }

  Lull getLull() {
    return server.getLull();
  }

  /** Returns a conversation of a new user with the default bot of {@code service}. */
  TestConversation createConversation(FakeChatServer service) {
    return createConversation(service, service.getType());
  }

  TestConversation createConversation(FakeChatServer service, String bot) {
    return new TestConversation(this, service, bot, lastUserId.incrementAndGet());
  }

  HttpRequestSpec createRequest(String method, String target) {
    return HttpRequestSpec.of(
        method, HttpUrl.parse(target.startsWith("/") ? url + target : target));
  }

  HttpResult sendRequest(HttpRequestSpec request) {
    return StubHttpServer.awaitResult(model.server.getTransport().send(request));
  }

  HttpResult postBody(String target, byte[] body, Map<String, String> headers) {
    HttpRequestSpec request = createRequest("POST", target).setBody("application/json", body);
    headers.forEach(request::setHeader);
    return sendRequest(request);
  }

  /** Posts {@code event} to the webhook of {@code bot}, signed by {@code service}. */
  HttpResult deliverEvent(FakeChatServer service, String bot, Object event) {
    byte[] body = JsonCodec.toBytes(event);
    return postBody(
        "/channels/" + bot,
        body,
        service.createSignatureHeaders(body, FakeChatServer.SECRET, Instant.now()));
  }

  @Override
  public void close() {
    servers.forEach(Server::close);
    services.forEach(FakeChatServer::close);
    model.close();
  }
}
