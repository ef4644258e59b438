package dev.lull.connectors.model;

import static dev.lull.internal.util.Preconditions.checkArgument;
import static dev.lull.internal.util.Preconditions.checkSetting;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.view.Outcome;
import java.util.EnumSet;
import java.util.Set;
import javax.annotation.Nullable;

/** Overrides the default outcome of the provider errors that it matches. Immutable. */
public final class ErrorRule {
  private static final Set<Outcome> ALLOWED_OUTCOMES =
      EnumSet.of(Outcome.TRANSIENT, Outcome.PERMANENT, Outcome.ACCOUNT, Outcome.REFUSED);

  private final @Nullable Integer status;
  private final @Nullable Pattern bodyPattern;
  private final Outcome outcome;

  private ErrorRule(@Nullable Integer status, @Nullable Pattern bodyPattern, Outcome outcome) {
    this.status = status;
    this.bodyPattern = bodyPattern;
    this.outcome = outcome;
  }

  /**
   * Creates a rule. At least one of {@code status} and {@code regex} is required.
   *
   * @param status the HTTP status, from 200 to 599, or null for any status
   * @param regex an RE2 expression to find in the response body, or null for any body
   * @param outcome {@code TRANSIENT}, {@code PERMANENT}, {@code ACCOUNT} or {@code REFUSED}
   * @throws LullException if an argument is invalid
   */
  public static ErrorRule of(@Nullable Integer status, @Nullable String regex, Outcome outcome) {
    checkArgument(
        status != null || regex != null,
        "an error rule requires a status, a regular expression, or both");
    checkSetting(
        status == null || (status >= 200 && status <= 599),
        "status",
        "an error rule's status must be from 200 to 599, not " + status);
    checkSetting(
        ALLOWED_OUTCOMES.contains(outcome),
        "class",
        "an error rule's class must be one of " + ALLOWED_OUTCOMES + ", not " + outcome);
    try {
      return new ErrorRule(status, regex == null ? null : Pattern.compile(regex), outcome);
    } catch (PatternSyntaxException e) {
      throw LullException.invalid(
              "an error rule's regular expression is invalid: " + e.getMessage())
          .withSetting("when");
    }
  }

  boolean matches(HttpResult response) {
    return (status == null || status == response.getStatus())
        && (bodyPattern == null || bodyPattern.matcher(response.getText()).find());
  }

  Outcome getOutcome() {
    return outcome;
  }
}
