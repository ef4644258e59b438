package dev.lull.internal.schema;

import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern on Java's backtracking engine, whose reads count towards the step limit. */
final class StepLimitedPattern implements SchemaPattern {
  /**
   * An empty lookahead always matches, and with transparent bounds it calls {@code length()} on the
   * text. So backtracking that reads no character is counted too.
   */
  private static final String STEP_MARKER = "(?=)";

  private static final int STEPS_PER_READ = 5;

  private final String source;
  private final Pattern pattern;

  StepLimitedPattern(String source) {
    this.source = source;
    try {
      this.pattern =
          Pattern.compile(
              new EcmaRegexTranslator(source, STEP_MARKER).getTranslation(), Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw LullException.invalid(e.getDescription());
    }
  }

  @Override
  public boolean isFoundIn(String text, ValidationContext validation) {
    try {
      return pattern
          .matcher(new StepCountingText(text, validation))
          .useTransparentBounds(true)
          .find();
    } catch (StackOverflowError e) {
      // The engine recurses for each repetition of a group, and holds no lock or shared state.
      throw new ValidationContext.StepLimitExceededException(
          "contains a string that is too long to match against " + ErrorMessages.quote(source));
    }
  }

  private static final class StepCountingText implements CharSequence {
    private final String text;
    private final ValidationContext validation;

    StepCountingText(String text, ValidationContext validation) {
      this.text = text;
      this.validation = validation;
    }

    @Override
    public char charAt(int index) {
      validation.consumeSteps(STEPS_PER_READ);
      return text.charAt(index);
    }

    @Override
    public int length() {
      validation.consumeSteps(STEPS_PER_READ);
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
