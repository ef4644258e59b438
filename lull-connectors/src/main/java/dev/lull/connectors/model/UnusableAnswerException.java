package dev.lull.connectors.model;

import dev.lull.view.Outcome;

/** A 2xx response contains no complete answer. Neither message nor identifier is redacted yet. */
final class UnusableAnswerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Outcome outcome;
  private final String identifier;

  UnusableAnswerException(Outcome outcome, String identifier, String message) {
    super(message, null, false, false);
    this.outcome = outcome;
    this.identifier = identifier;
  }

  Outcome getOutcome() {
    return outcome;
  }

  /** Returns the name for the error code, such as the provider's finish reason. */
  String getIdentifier() {
    return identifier;
  }
}
