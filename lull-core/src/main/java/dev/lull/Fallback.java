package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.config.FallbackRules;
import dev.lull.internal.util.Preconditions;
import java.util.stream.Stream;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A rule that supplies a fixed output when all models fail. Immutable: each setter validates its
 * argument and returns a modified copy.
 */
@CheckReturnValue
public final class Fallback extends CopyOnWriteOptions<Fallback> {
  private final Object output;
  private @Nullable String pattern;
  private @Nullable String field;

  private Fallback(Object output) {
    this.output = output;
  }

  /**
   * Creates a rule that always matches. {@code output} is text for a bot, and any JSON value for a
   * step. It is validated at startup.
   */
  public static Fallback to(Object output) {
    return new Fallback(requireNonNull(output, "output"));
  }

  /** Returns the output that the rule supplies. */
  public Object output() {
    return output;
  }

  /**
   * Restricts the rule to work in which {@code pattern} is found: in a bot's unanswered messages,
   * or in a string of a step's input.
   *
   * @throws LullException if {@code pattern} is not valid RE2 syntax
   */
  public Fallback when(String pattern) {
    FallbackRules.compilePattern(pattern);
    return copyWith(copy -> copy.pattern = pattern);
  }

  /** Returns the pattern, or null if the rule always matches. */
  public @Nullable String when() {
    return pattern;
  }

  /**
   * Restricts the search of {@link #when(String)} to one field of a step's input, such as {@code
   * ticket.title}.
   *
   * @throws LullException if {@code path} has a blank segment
   */
  public Fallback field(String path) {
    Preconditions.checkArgument(
        Stream.of(path.split("\\.", -1)).noneMatch(String::isBlank),
        "\"field\" must be a path like ticket.title, not \"" + path + "\"");
    return copyWith(copy -> copy.field = path);
  }

  /** Returns the path of the searched field, or null if the entire input is searched. */
  public @Nullable String field() {
    return field;
  }
}
