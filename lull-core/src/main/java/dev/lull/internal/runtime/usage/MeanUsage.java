package dev.lull.internal.runtime.usage;

import dev.lull.view.Usage;

/** A moving average of the usage of similar calls. Not thread-safe. */
final class MeanUsage {
  /**
   * Beyond this many calls, the older ones lose weight, so that the mean follows a changed prompt.
   */
  private static final int WINDOW = 32;

  private int count;
  private double inputTokens;
  private double cachedInputTokens;
  private double outputTokens;

  void add(Usage usage) {
    count = Math.min(count + 1, WINDOW);
    inputTokens += (usage.inputTokens() - inputTokens) / count;
    cachedInputTokens += (usage.cachedInputTokens() - cachedInputTokens) / count;
    outputTokens += (usage.outputTokens() - outputTokens) / count;
  }

  Usage toUsage() {
    return Usage.of(Math.round(inputTokens), Math.round(outputTokens))
        .withCachedInputTokens(Math.round(cachedInputTokens));
  }
}
