package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lull.Fallback;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.internal.util.Re2CaseFoldingWorkaround;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.annotation.Nullable;

/** Compiled fallback rules. The first match supplies the output. */
public final class FallbackRules {
  private final List<Rule> rules;

  private FallbackRules(List<Rule> rules) {
    this.rules = List.copyOf(rules);
  }

  /**
   * Compiles each rule's pattern, and converts its output with {@code outputConverter}.
   *
   * @throws LullException naming the rule that is malformed or unreachable
   */
  public static FallbackRules compile(
      List<Fallback> rules, Function<Object, JsonNode> outputConverter) {
    List<Rule> compiled = new ArrayList<>();
    for (Fallback rule : rules) {
      int index = compiled.size();
      String ruleLabel = "fallback rule " + (index + 1);
      Preconditions.checkSetting(
          index == 0 || rules.get(index - 1).when() != null,
          "fallback",
          ruleLabel + " is unreachable: rule " + index + " has no \"when\", so it always matches");
      try {
        compiled.add(new Rule(rule, outputConverter.apply(rule.output())));
      } catch (LullException e) {
        throw new LullException(e.kind(), ruleLabel + ": " + e.getMessage(), e.details())
            .withSetting("fallback");
      }
    }
    return new FallbackRules(compiled);
  }

  /**
   * Compiles a rule's {@code when}.
   *
   * @throws LullException if it is malformed
   */
  public static Pattern compilePattern(String source) {
    Preconditions.checkArgument(
        !Re2CaseFoldingWorkaround.triggersInfiniteLoop(source),
        "\"when\" cannot ignore case in a range that covers U+1C80 to U+1C88; narrow the range");
    try {
      return Pattern.compile(source);
    } catch (PatternSyntaxException e) {
      throw LullException.invalid(
          "\"when\" is not an RE2 pattern: "
              + e.getDescription()
              + " in "
              + ErrorMessages.quote(source));
    }
  }

  /** Returns a copy of the output of the first rule that matches {@code input}. */
  public Optional<JsonNode> findMatch(JsonNode input) {
    return rules.stream()
        .filter(rule -> rule.matches(input))
        .findFirst()
        .map(rule -> rule.output.deepCopy());
  }

  public boolean isEmpty() {
    return rules.isEmpty();
  }

  private static final class Rule {
    private final @Nullable Pattern pattern;
    private final List<String> path;
    private final JsonNode output;

    Rule(Fallback rule, JsonNode output) {
      String source = rule.when();
      String field = rule.field();
      Preconditions.checkArgument(
          field == null || source != null, "\"field\" has no effect without \"when\"");
      this.pattern = source == null ? null : compilePattern(source);
      this.path = field == null ? List.of() : List.of(field.split("\\.", -1));
      this.output = output.deepCopy();
    }

    boolean matches(JsonNode input) {
      return pattern == null || containsMatch(pattern, input, 0);
    }

    /**
     * Resolves {@code path} from {@code segmentIndex}, through every item of an array, and searches
     * all strings under it.
     */
    private boolean containsMatch(Pattern regex, JsonNode value, int segmentIndex) {
      boolean isPathResolved = segmentIndex == path.size();
      if (value.isTextual()) {
        return isPathResolved && regex.matcher(value.textValue()).find();
      }
      if (!isPathResolved && value.isObject()) {
        return containsMatch(regex, value.path(path.get(segmentIndex)), segmentIndex + 1);
      }
      int index = 0;
      for (JsonNode child : value) {
        boolean isSelectedByIndex =
            !isPathResolved && path.get(segmentIndex).equals(Integer.toString(index++));
        if (containsMatch(regex, child, isSelectedByIndex ? segmentIndex + 1 : segmentIndex)) {
          return true;
        }
      }
      return false;
    }
  }
}
