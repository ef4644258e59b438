package dev.lull.internal.util;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.util.regex.Pattern;

/** Rewrites Jackson's parse errors for end users, without references to Jackson's settings. */
public final class JsonParseErrors {
  private static final int MAX_MESSAGE_CHARS = 300;
  private static final Pattern JACKSON_DETAILS =
      Pattern.compile(
          "(?s)( \\((start marker at|for \\w+ starting at|not recognized as one since)|: enable `?JsonParser|: enable `?JsonReadFeature).*");

  private JsonParseErrors() {}

  /** Returns the cause, with its line and column if known. */
  public static String describeError(JsonProcessingException e) {
    JsonLocation location = e.getLocation();
    return location == null
        ? describeCause(e)
        : describeCause(e)
            + " (line "
            + location.getLineNr()
            + ", column "
            + location.getColumnNr()
            + ")";
  }

  private static String describeCause(JsonProcessingException e) {
    // Any value maps to a tree, so the only mismatch is a trailing token.
    if (e instanceof MismatchedInputException) {
      return "trailing content after the first value";
    }
    String message = ErrorMessages.truncate(e.getOriginalMessage(), MAX_MESSAGE_CHARS);
    return message.startsWith("Unexpected end-of-input")
        ? "unexpected end of input"
        : JACKSON_DETAILS.matcher(message).replaceFirst("");
  }
}
