package dev.lull.server;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes resources once, in reverse order of registration, even if one of them throws. */
public final class CloseableStack implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CloseableStack.class);

  private final Deque<AutoCloseable> closeables = new ArrayDeque<>();

  public synchronized void push(AutoCloseable resource) {
    closeables.push(resource);
  }

  @Override
  public synchronized void close() {
    while (!closeables.isEmpty()) {
      try {
        closeables.pop().close();
      } catch (Exception e) {
        LOG.warn("Failed to close a resource during shutdown", e);
      }
    }
  }
}
