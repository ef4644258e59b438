package dev.lull.internal.runtime.extension;

import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Provider;
import java.util.concurrent.CompletionStage;

/** Marks a model whose code blocks, so that the engine gives each call a thread. */
public final class BlockingProviderAdapter implements Provider {
  private final Provider.Blocking delegate;

  public BlockingProviderAdapter(Provider.Blocking delegate) {
    this.delegate = delegate;
  }

  @Override
  public CompletionStage<Answer> call(ModelRequest request) {
    return InterruptibleTask.run(() -> delegate.call(request), request.cancelled());
  }
}
