package dev.lull.spring;

import dev.lull.Lull;
import java.util.function.Supplier;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;

/** Starts Lull after all beans are initialized, and stops it before any bean is destroyed. */
final class LullLifecycle implements SmartLifecycle, DisposableBean {
  /**
   * Higher than the default phase of clients that a bot may call (0), and lower than the phases of
   * the web server and message listeners (near {@link #DEFAULT_PHASE}), which submit work.
   */
  private static final int PHASE = DEFAULT_PHASE / 4;

  private final LazyLullProxy lull;
  private final Supplier<Lull> nodeFactory;
  private volatile boolean running;

  LullLifecycle(LazyLullProxy lull, Supplier<Lull> nodeFactory) {
    this.lull = lull;
    this.nodeFactory = nodeFactory;
  }

  @Override
  public void start() {
    lull.start(nodeFactory);
    running = true;
  }

  /** Blocks, so that Lull's stop limit applies instead of Spring's per-phase shutdown timeout. */
  @Override
  public void stop() {
    lull.close();
    running = false;
  }

  /**
   * If a later phase fails to start, for example because a port is in use, Spring destroys beans
   * without stopping them. This bean is created after the pool and the bots, so it is destroyed
   * before them.
   */
  @Override
  public void destroy() {
    stop();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }
}
