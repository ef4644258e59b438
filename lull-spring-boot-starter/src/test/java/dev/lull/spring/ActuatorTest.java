package dev.lull.spring;

import static dev.lull.spring.TestApplications.runEchoStep;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Observer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.test.context.FilteredClassLoader;

class ActuatorTest {
  @TempDir Path directory;

  @Test
  void reportsUpOnlyWhileLullIsReady() {
    TestApplications.createWithSqlite(directory)
        .run(
            context -> {
              HealthIndicator indicator = context.getBean(HealthIndicator.class);
              assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);
              context.stop();
              assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
              assertThat(indicator.health().getDetails())
                  .containsEntry("problem", "Lull is stopping");
            });
  }

  @Test
  void omitsHealthIndicatorWhenDisabled() {
    TestApplications.createWithSqlite(directory)
        .withPropertyValues("management.health.lull.enabled=false")
        .run(context -> assertThat(context).doesNotHaveBean(HealthIndicator.class));
  }

  @Test
  void registersObserverAndModelGaugesWhenRegistryExists() {
    MeterRegistry registry = new SimpleMeterRegistry();
    TestApplications.createWithSqlite(directory)
        .withBean(MeterRegistry.class, () -> registry)
        .run(
            context -> {
              assertThat(context).hasSingleBean(Observer.class);
              assertThat(registry.get("lull.ready").gauge().value()).isEqualTo(1);
              assertThat(registry.get("lull.breaker.open").tag("target", "echo-model").gauges())
                  .hasSize(1);
            });
  }

  @Test
  void runsStepWithoutActuator() {
    TestApplications.createWithSqlite(directory)
        .withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate"))
        .run(
            context -> {
              assertThat(context).doesNotHaveBean("lullHealthIndicator");
              assertThat(runEchoStep(context, "hello")).isEqualTo("hello");
            });
  }
}
