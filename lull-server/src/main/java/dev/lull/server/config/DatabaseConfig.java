package dev.lull.server.config;

import dev.lull.LullBuilder;

/** A node's database settings. {@code toString()} contains no password. */
public interface DatabaseConfig {
  /** Sets the database of {@code engine}. Returns the resource to close after the engine stops. */
  AutoCloseable connect(LullBuilder engine);
}
