package dev.lull.internal.execution.model;

import dev.lull.internal.storage.StoredDocument;
import dev.lull.view.Outcome;
import java.util.Optional;

/** A model's failure that a prompt with less content might avoid. */
@StoredDocument
public final class PromptRejection {
  /** The kinds of failure, from the strongest evidence about the prompt to the weakest. */
  public enum Kind {
    CONTEXT_OVERFLOW,
    CONTENT,
    /** The model declined to answer. That is its answer, unless it happens turn after turn. */
    REFUSAL,
    /** Retries ended in server errors, which an input can cause as well as an outage. */
    SERVER_ERROR
  }

  private String model = "";
  private Kind kind = Kind.CONTENT;
  private long modelAnsweredAt;

  /** Returns empty if the prompt cannot have caused {@code result}. */
  static Optional<PromptRejection> of(String model, ModelCallResult result) {
    PromptRejection rejection = new PromptRejection();
    rejection.model = model;
    rejection.modelAnsweredAt = result.getModelAnsweredAt();
    if (result.isContextOverflow()) {
      rejection.kind = Kind.CONTEXT_OVERFLOW;
    } else if (result.getOutcome() == Outcome.REFUSED) {
      rejection.kind = Kind.REFUSAL;
    } else if (result.getOutcome() == Outcome.TRANSIENT && !result.isThrottled()) {
      rejection.kind = Kind.SERVER_ERROR;
    } else if (!result.isContentRejection()) {
      return Optional.empty();
    }
    return Optional.of(rejection);
  }

  public String getModel() {
    return model;
  }

  public Kind getKind() {
    return kind;
  }

  /** When the model last answered any call of the node that saw this failure, or 0. */
  public long getModelAnsweredAt() {
    return modelAnsweredAt;
  }
}
