package dev.lull.spring;

import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.env.EnvironmentPostProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/**
 * Disables Spring Boot's warning about missing web templates, which Lull's JMustache dependency
 * would trigger at every startup. A value set by the application takes precedence.
 */
final class MustacheDefaultsPostProcessor implements EnvironmentPostProcessor {
  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    Map<String, Object> defaults = Map.of("spring.mustache.check-template-location", false);
    environment.getPropertySources().addLast(new MapPropertySource("lullDefaults", defaults));
  }
}
