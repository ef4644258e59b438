package dev.lull.internal.conversation.prompt;

import dev.lull.internal.storage.StoredDocument;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The amount of conversation text that a model accepted after a context overflow. */
@StoredDocument
final class PromptLimit {
  /** The model behind a name may be replaced by one with a larger context. */
  private static final long VALID_FOR_MS = Duration.ofDays(7).toMillis();

  String model = "";
  long maxChars;
  private long learnedAt;

  static PromptLimit of(String model, long maxChars, long now) {
    PromptLimit limit = new PromptLimit();
    limit.model = model;
    limit.maxChars = maxChars;
    limit.learnedAt = now;
    return limit;
  }

  static Optional<PromptLimit> find(List<PromptLimit> limits, String model, long now) {
    for (PromptLimit limit : limits) {
      if (limit.model.equals(model) && now - limit.learnedAt < VALID_FOR_MS) {
        return Optional.of(limit);
      }
    }
    return Optional.empty();
  }

  /** Adds this limit to {@code limits}, replacing its model's previous one. */
  void addTo(List<PromptLimit> limits) {
    limits.removeIf(limit -> limit.model.equals(model));
    limits.add(this);
  }
}
