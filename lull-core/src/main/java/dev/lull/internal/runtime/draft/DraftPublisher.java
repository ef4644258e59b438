package dev.lull.internal.runtime.draft;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.config.ReasoningFilter;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.spi.Answer;
import dev.lull.view.Outcome;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Publishes one attempt's text without its reasoning, and retracts it unless it is the answer.
 * Thread-safe.
 */
public final class DraftPublisher {
  private final AttemptToken token;
  private final String model;
  private final Set<String> heldModels;
  private final Consumer<DraftUpdate> hub;
  private final ReasoningFilter filter;
  private final StringBuilder publishedText = new StringBuilder();
  private boolean ended;

  DraftPublisher(AttemptToken token, Set<String> heldModels, Consumer<DraftUpdate> hub) {
    this.token = token;
    this.model = token.getModel().name();
    this.heldModels = heldModels;
    this.hub = hub;
    this.filter = new ReasoningFilter(heldModels.contains(model));
  }

  /** Ignores a {@code fragment} that arrives after the attempt has ended. */
  public synchronized void append(String fragment) {
    if (ended) {
      return;
    }
    boolean hadUnmarkedReasoning = filter.hasUnmarkedReasoning();
    String text = filter.append(fragment);
    if (filter.hasUnmarkedReasoning() && !hadUnmarkedReasoning) {
      heldModels.add(model);
      if (publishedText.length() > 0) {
        retract();
      }
    }
    if (!text.isEmpty()) {
      int offset = publishedText.length();
      publishedText.append(text);
      hub.accept(
          DraftUpdate.of(token.getExecutionId(), token.getAttemptNumber(), model, offset, text));
    }
  }

  /** Ends the draft, which stands only if {@code result} is a final answer that begins with it. */
  public synchronized void complete(ModelCallResult result) {
    Answer answer = result.getAnswer();
    boolean isFinal = result.getOutcome() == Outcome.OK && result.getToolResponse() == null;
    JsonNode output = isFinal && answer != null ? answer.output() : null;
    if (output != null && output.asText().startsWith(publishedText.toString())) {
      ended = true;
      return;
    }
    if (output != null && filter.hasUnmatchedTag()) {
      heldModels.add(model);
    }
    retract();
  }

  /** Does nothing if the draft has ended. */
  public synchronized void retract() {
    boolean isVisible = !ended && publishedText.length() > 0;
    ended = true;
    if (isVisible) {
      hub.accept(DraftUpdate.ofRetraction(token.getExecutionId(), token.getAttemptNumber()));
    }
  }
}
