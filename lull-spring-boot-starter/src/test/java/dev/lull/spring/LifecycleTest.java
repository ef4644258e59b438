package dev.lull.spring;

import static dev.lull.spring.TestApplications.ECHO_STEP;
import static dev.lull.spring.TestApplications.awaitResult;
import static dev.lull.spring.TestApplications.runEchoStep;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Bot;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.fixtures.Postgres;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class LifecycleTest {
  private final CompletableFuture<String> problemAtPoolClose = new CompletableFuture<>();
  @TempDir Path directory;

  /** A bot that depends on a service that depends on Lull. */
  static class CircularConfiguration {
    @Bean
    Service service(Lull lull) {
      return new Service(lull);
    }

    @Bean
    Bot support(Service service) {
      return Bot.named("support")
          .window(Duration.ZERO)
          .model(Model.blocking("service", service::generateAnswer))
          .onReply(reply -> service.replyText.complete(reply.text()));
    }
  }

  static class Service {
    final CompletableFuture<String> replyText = new CompletableFuture<>();
    final Lull lull;

    Service(Lull lull) {
      this.lull = lull;
    }

    Answer generateAnswer(ModelRequest request) {
      return Answer.of(awaitResult(lull.run(ECHO_STEP, request.id(), 1, "from a step").output()));
    }
  }

  @Test
  void startsWhenBotDependsOnBeanThatDependsOnLull() {
    TestApplications.createWithSqlite(directory)
        .withUserConfiguration(CircularConfiguration.class)
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              awaitResult(service.lull.conversation("support", "chat").post(Message.of("hi")));
              assertThat(awaitResult(service.replyText)).isEqualTo("from a step");
            });
  }

  /** A bean that uses Lull in its constructor. */
  static class EagerLullClient {
    EagerLullClient(Lull lull) {
      lull.run(ECHO_STEP, "early", 1, "early");
    }
  }

  @Test
  void rejectsCallDuringBeanCreation() {
    TestApplications.createWithSqlite(directory)
        .withBean(EagerLullClient.class)
        .run(context -> assertThat(context).getFailure().hasMessageContaining("ApplicationRunner"));

    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void blocksCallUntilNodeHasStarted() {
    LazyLullProxy lull = new LazyLullProxy();
    CompletableFuture<Object> callResult = new CompletableFuture<>();
    Thread caller = new Thread(() -> callResult.complete(lull.runs()));
    lull.start(
        () -> {
          caller.start();
          await()
              .atMost(Duration.ofMinutes(1))
              .until(() -> !caller.isAlive() || caller.getState() == Thread.State.BLOCKED);
          return Lull.builder().startForTest().lull();
        });

    assertThat(awaitResult(callResult)).isSameAs(lull.runs());
    lull.close();
  }

  @Test
  void restartsAfterContextStop() {
    TestApplications.createWithSqlite(directory)
        .run(
            context -> {
              context.stop();
              assertThat(context.getBean(Lull.class).health().isReady()).isFalse();
              context.start();
              assertThat(runEchoStep(context, "again")).isEqualTo("again");
            });
  }

  @Test
  void stopsLullAfterWebServerAndBeforePool() {
    createWebApplication(0)
        .run(
            context -> {
              int lull = context.getBean(LullLifecycle.class).getPhase();
              assertThat(context.getBeansOfType(SmartLifecycle.class))
                  .hasEntrySatisfying(
                      "webServerStartStop", web -> assertThat(web.getPhase()).isGreaterThan(lull));
            });

    assertThat(problemAtPoolClose).isCompletedWithValue("Lull is stopping");
  }

  @Test
  void stopsLullBeforePoolWhenPortIsInUse() throws IOException {
    try (ServerSocket boundSocket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      createWebApplication(boundSocket.getLocalPort())
          .run(context -> assertThat(context).hasFailed());
    }

    assertThat(problemAtPoolClose).isCompletedWithValue("Lull is stopping");
  }

  private WebApplicationContextRunner createWebApplication(int port) {
    Postgres postgres = Postgres.getSharedCluster();
    String url = postgres.getJdbcUrl(postgres.createDatabase());
    return new WebApplicationContextRunner(AnnotationConfigServletWebServerApplicationContext::new)
        .withConfiguration(
            AutoConfigurations.of(
                LullAutoConfiguration.class, ServletWebServerFactoryAutoConfiguration.class))
        .withBean("pool", RecordingDataSource.class, url, problemAtPoolClose)
        .withBean(LullInjector.class)
        .withPropertyValues("server.address=127.0.0.1", "server.port=" + port);
  }

  /**
   * Injects Lull into the pool without a bean dependency, which would fix the destruction order.
   */
  static class LullInjector {
    LullInjector(DataSource pool, Lull lull) {
      ((RecordingDataSource) pool).lull = lull;
    }
  }

  static class RecordingDataSource extends DriverManagerDataSource implements AutoCloseable {
    private final CompletableFuture<String> problemAtClose;
    private Lull lull;

    RecordingDataSource(String url, CompletableFuture<String> problemAtClose) {
      super(url);
      this.problemAtClose = problemAtClose;
    }

    @Override
    public void close() {
      problemAtClose.complete(lull.health().problem());
    }
  }
}
