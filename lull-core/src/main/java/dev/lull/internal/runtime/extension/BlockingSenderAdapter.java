package dev.lull.internal.runtime.extension;

import dev.lull.spi.Outgoing;
import dev.lull.spi.Sender;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;

/** Marks a destination whose code blocks, so that the engine gives each send a thread. */
public final class BlockingSenderAdapter implements Sender {
  private final Sender.Blocking delegate;

  public BlockingSenderAdapter(Sender.Blocking delegate) {
    this.delegate = delegate;
  }

  @Override
  public CompletionStage<?> send(Outgoing outgoing) {
    Callable<Outgoing> sendTask =
        () -> {
          delegate.send(outgoing);
          return outgoing;
        };
    return InterruptibleTask.run(sendTask, outgoing.cancelled());
  }
}
