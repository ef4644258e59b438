package dev.lull.internal.schema;

import dev.lull.internal.util.ErrorMessages;
import java.util.List;
import java.util.regex.Pattern;

/** One schema violation. Its path is prefixed at each level as it propagates to the root. */
final class ValidationError {
  /** The maximum number of reported errors. A repair prompt includes all of them. */
  static final int MAX_COUNT = 20;

  private static final int MAX_PATH_CHARS = 200;
  private static final int MAX_MESSAGE_CHARS = 300;
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_-]{0,79}");

  /** The classification that {@link #excludesAlternative} uses. */
  enum Kind {
    WRONG_TYPE,
    WRONG_CONSTANT,
    OTHER
  }

  private final Kind kind;
  private final String path;
  private final int depth;
  private final String message;

  private ValidationError(Kind kind, String path, int depth, String message) {
    this.kind = kind;
    this.path = ErrorMessages.truncate(path, MAX_PATH_CHARS);
    this.depth = depth;
    this.message = ErrorMessages.truncate(message, MAX_MESSAGE_CHARS);
  }

  static List<ValidationError> of(String message) {
    return of(Kind.OTHER, message);
  }

  static List<ValidationError> of(Kind kind, String message) {
    return List.of(new ValidationError(kind, "", 0, message));
  }

  /** Adds the errors of the property {@code key} to those of its object. */
  static void addAt(
      String key, List<ValidationError> childErrors, List<ValidationError> parentErrors) {
    if (!childErrors.isEmpty() && parentErrors.size() < MAX_COUNT) {
      boolean isPlainKey = PLAIN_KEY.matcher(key).matches();
      addWithPrefix(
          isPlainKey ? "." + key : "[" + ErrorMessages.quote(key) + "]", childErrors, parentErrors);
    }
  }

  /** Adds the errors of the item at {@code index} to those of its array. */
  static void addAt(
      int index, List<ValidationError> childErrors, List<ValidationError> parentErrors) {
    if (!childErrors.isEmpty()) {
      addWithPrefix("[" + index + "]", childErrors, parentErrors);
    }
  }

  private static void addWithPrefix(
      String segment, List<ValidationError> childErrors, List<ValidationError> parentErrors) {
    for (ValidationError error : childErrors) {
      if (parentErrors.size() < MAX_COUNT) {
        parentErrors.add(
            new ValidationError(error.kind, segment + error.path, error.depth + 1, error.message));
      }
    }
  }

  /** Whether the value's type or discriminator shows that another alternative was intended. */
  boolean excludesAlternative() {
    return (kind == Kind.WRONG_TYPE && depth == 0) || (kind == Kind.WRONG_CONSTANT && depth <= 1);
  }

  /** Formats the error relative to the current value, for use inside another message. */
  String toRelativeString() {
    return path.isEmpty() ? message : path + " " + message;
  }

  @Override
  public String toString() {
    return "$" + path + ": " + message;
  }
}
