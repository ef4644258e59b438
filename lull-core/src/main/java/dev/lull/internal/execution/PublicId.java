package dev.lull.internal.execution;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.lull.LullException;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * The public id of a turn, run, reply, notification, dead letter, tool call or task. It contains
 * its owner's key, so a request can lock that key without a lookup.
 */
public final class PublicId {
  private static final Pattern FORMAT =
      Pattern.compile("([a-z]+)_([csa][0-9a-f]{30})_([1-9]\\d{0,18})");

  /** The type of object that an id identifies. */
  public enum Kind {
    TURN,
    RUN,
    REPLY,
    EVENT,
    LETTER,
    TOOL,
    TASK;

    private final String prefix = name().toLowerCase(Locale.ROOT);
  }

  private final Kind kind;
  private final RowId rowId;

  /** Computed on first use. A race only computes it twice. */
  private @Nullable String text;

  public PublicId(Kind kind, EntityKey key, long rowNumber) {
    this.kind = kind;
    this.rowId = RowId.of(key, rowNumber);
  }

  /**
   * Parses an id of any kind.
   *
   * @throws LullException if {@code text} is not a valid id
   */
  @JsonCreator
  public static PublicId parse(String text) {
    return tryParse(text).orElseThrow(() -> LullException.notFound("such id"));
  }

  /**
   * Parses an id of the given kind.
   *
   * @throws LullException if {@code text} is not a valid id of {@code kind}
   */
  public static PublicId parse(Kind kind, String text) {
    return tryParse(text)
        .filter(id -> id.kind == kind)
        .orElseThrow(
            () ->
                LullException.notFound(
                    (kind == Kind.TOOL ? "tool call" : kind.prefix) + " with that id"));
  }

  private static Optional<PublicId> tryParse(String text) {
    Matcher matcher = FORMAT.matcher(text);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    long rowNumber = Long.parseUnsignedLong(matcher.group(3));
    return Arrays.stream(Kind.values())
        .filter(kind -> rowNumber > 0 && kind.prefix.equals(matcher.group(1)))
        .findFirst()
        .map(kind -> new PublicId(kind, EntityKey.parse(matcher.group(2)), rowNumber));
  }

  public EntityKey getKey() {
    return rowId.getKey();
  }

  public long getNumber() {
    return rowId.getRowNumber();
  }

  public RowId getRowId() {
    return rowId;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PublicId
        && kind == ((PublicId) other).kind
        && rowId.equals(((PublicId) other).rowId);
  }

  @Override
  public int hashCode() {
    return rowId.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    String cached = text;
    if (cached == null) {
      cached = kind.prefix + "_" + getKey() + "_" + getNumber();
      text = cached;
    }
    return cached;
  }
}
