package dev.lull.spring;

import dev.lull.LullBuilder;

/**
 * A bean that configures settings that have no {@code lull.*} property, such as alert destinations.
 * Customizers run in {@link org.springframework.core.annotation.Order} order.
 */
@FunctionalInterface
public interface LullCustomizer {

  /**
   * Customizes the builder. Called once, after the properties and the bot, step and observer beans
   * have been applied, and before validation.
   *
   * @param builder the builder of the application's node, which the starter will start
   */
  void customize(LullBuilder builder);
}
