package dev.lull.spring;

import dev.lull.Lull;
import dev.lull.micrometer.HealthGauges;
import dev.lull.micrometer.MetricsObserver;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextRefreshedEvent;

/** Records Lull's metrics, if the application has a {@link MeterRegistry}. */
@AutoConfiguration(
    afterName =
        "org.springframework.boot.actuate.autoconfigure.metrics"
            + ".CompositeMeterRegistryAutoConfiguration")
@ConditionalOnBean(MeterRegistry.class)
public class LullMetricsAutoConfiguration {

  @Bean
  @ConditionalOnMissingBean
  MetricsObserver lullMetricsObserver(MeterRegistry registry) {
    return new MetricsObserver(registry);
  }

  /** Not a {@code MeterBinder} bean: Spring would bind it before Lull can list its models. */
  @Bean
  ApplicationListener<ContextRefreshedEvent> lullHealthGauges(Lull lull, MeterRegistry registry) {
    return refreshed -> new HealthGauges(lull).bindTo(registry);
  }
}
