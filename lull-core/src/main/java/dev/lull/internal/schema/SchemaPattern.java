package dev.lull.internal.schema;

import dev.lull.internal.util.Preconditions;
import dev.lull.internal.util.Re2CaseFoldingWorkaround;

/**
 * A schema's regular expression. RE2 matches it in linear time if possible. Features that RE2
 * lacks, such as the lookaheads of Zod's email pattern, use a {@link StepLimitedPattern}.
 */
interface SchemaPattern {
  /** The maximum pattern length, which must fit the longest built-in format. */
  int MAX_CHARS = 2000;

  /** RE2 unrolls counted quantifiers, with no limit of its own on memory or stack. */
  int MAX_RE2_INSTRUCTIONS = 2000;

  boolean isFoundIn(String text, ValidationContext validation);

  static SchemaPattern compile(String source) {
    Preconditions.checkArgument(
        source.length() <= MAX_CHARS,
        "the pattern has " + source.length() + " characters; the limit is " + MAX_CHARS);
    EcmaRegexTranslator translator = new EcmaRegexTranslator(source, "");
    if (translator.getInstructionCount() > MAX_RE2_INSTRUCTIONS
        || Re2CaseFoldingWorkaround.isCaseInsensitive(source)) {
      return new StepLimitedPattern(source);
    }
    try {
      com.google.re2j.Pattern re2Pattern =
          com.google.re2j.Pattern.compile(translator.getTranslation());
      return (text, validation) -> {
        validation.consumeSteps(10L * (text.length() + 1));
        return re2Pattern.matcher(text).find();
      };
    } catch (com.google.re2j.PatternSyntaxException unsupportedByRe2) {
      return new StepLimitedPattern(source);
    }
  }
}
