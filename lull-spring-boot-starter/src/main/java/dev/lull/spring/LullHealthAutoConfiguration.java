package dev.lull.spring;

import dev.lull.Lull;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Adds {@code lull} to the health endpoint, if the application has Actuator. */
@AutoConfiguration
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
public class LullHealthAutoConfiguration {

  @Bean
  @ConditionalOnEnabledHealthIndicator("lull")
  @ConditionalOnMissingBean(name = "lullHealthIndicator")
  HealthIndicator lullHealthIndicator(Lull lull) {
    return new LullHealthIndicator(lull);
  }
}
