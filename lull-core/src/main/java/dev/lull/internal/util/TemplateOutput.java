package dev.lull.internal.util;

import dev.lull.LullException;
import java.io.Writer;

/**
 * The text of one template execution, with limits on its length and on the steps taken. Nested
 * sections multiply the step count even when they write nothing.
 */
final class TemplateOutput extends Writer {
  private final StringBuilder text = new StringBuilder();
  private final int maxChars;
  private final int maxSteps;
  private long stepCount;

  TemplateOutput(int maxChars, int maxSteps) {
    this.maxChars = maxChars;
    this.maxSteps = maxSteps;
  }

  /** Counts a variable lookup. It must not throw: JMustache would report a missing variable. */
  void countLookup() {
    stepCount++;
  }

  /** Counts one iteration of a section, and enforces {@code maxSteps}. */
  void countIteration() {
    if (++stepCount > maxSteps) {
      throw new LullException(
          LullException.Kind.TOO_LARGE,
          "rendering the prompt takes more than "
              + maxSteps
              + " section iterations and variable lookups");
    }
  }

  @Override
  public void write(String chunk, int offset, int length) {
    int remainingChars = maxChars - text.length();
    text.append(chunk, offset, offset + Math.min(length, remainingChars));
    if (length > remainingChars) {
      throw new LullException(
          LullException.Kind.TOO_LARGE,
          "the rendered prompt has more than " + maxChars + " characters");
    }
  }

  @Override
  public void write(char[] chunk, int offset, int length) {
    write(new String(chunk, offset, length), 0, length);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  @Override
  public String toString() {
    return text.toString();
  }
}
