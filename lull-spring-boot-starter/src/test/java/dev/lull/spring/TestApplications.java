package dev.lull.spring;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.spi.Answer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Creates minimal application contexts with the starter and one step. */
final class TestApplications {
  static final Step<String, String> ECHO_STEP =
      Step.named("echo", String.class, String.class)
          .model(Model.blocking("echo-model", request -> Answer.json(request.input())));

  private TestApplications() {}

  static ApplicationContextRunner createWithoutDatabase() {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                LullAutoConfiguration.class,
                LullHealthAutoConfiguration.class,
                LullMetricsAutoConfiguration.class))
        .withBean("echo", Step.class, () -> ECHO_STEP);
  }

  static ApplicationContextRunner createWithSqlite(Path directory) {
    return createWithoutDatabase()
        .withPropertyValues("lull.database=" + directory.resolve("lull.db"));
  }

  static String runEchoStep(ApplicationContext context, String text) {
    return awaitResult(context.getBean(Lull.class).run(ECHO_STEP, text, 1, text).output());
  }

  static <T> T awaitResult(CompletableFuture<T> future) {
    return future.orTimeout(60, SECONDS).join();
  }
}
