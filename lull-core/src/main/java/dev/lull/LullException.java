package dev.lull;

import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** A rejected request or setting. The message names the cause and is safe to show to the caller. */
public final class LullException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The category of the error. */
  public enum Kind {
    /** A value or setting is invalid. */
    INVALID,
    /** A value exceeds one of the {@link Limits}. */
    TOO_LARGE,
    /** The bot, step, conversation, run, message or dead letter does not exist. */
    NOT_FOUND,
    /** The current state does not allow the operation. */
    CONFLICT,
    /** The run ended without output. */
    NO_OUTPUT,
    /** A queue is full. Retry after a delay. */
    OVERLOADED,
    /** The database is unreachable or the node is stopping. Retry with the same ids. */
    UNAVAILABLE
  }

  private final Kind kind;
  private final List<String> details;
  private final String prefix;
  private final String reason;
  private final transient @Nullable ConfigKey configKey;

  /** Creates an exception without details. */
  public LullException(Kind kind, String message) {
    this(kind, message, List.of());
  }

  /** Creates an exception with {@link #details()}. */
  public LullException(Kind kind, String message, List<String> details) {
    this(kind, "", message, details, null);
  }

  private LullException(
      Kind kind,
      String prefix,
      String reason,
      List<String> details,
      @Nullable ConfigKey configKey) {
    super(prefix + reason);
    this.kind = kind;
    this.prefix = prefix;
    this.reason = reason;
    this.details = List.copyOf(details);
    this.configKey = configKey;
  }

  /** Returns a copy whose key has the segments {@code setting}, spelled as in {@code lull.yaml}. */
  public LullException withSetting(String... setting) {
    return new LullException(kind, "", reason, details, new ConfigKey(List.of(setting)));
  }

  /** Returns an {@code INVALID} copy whose message and key name the misconfigured bot or step. */
  public LullException withFlow(Flow<?> flow) {
    return withParent(flow instanceof Bot ? "bot" : "step", flow.name());
  }

  /**
   * Returns an {@code INVALID} copy whose message and key name a misconfigured object, such as a
   * {@code workflow}.
   */
  public LullException withParent(String type, String name) {
    List<String> segments = new ArrayList<>(List.of(type + "s", name));
    if (configKey != null) {
      segments.addAll(configKey.getSegments());
    }
    ConfigKey key = new ConfigKey(segments);
    return new LullException(Kind.INVALID, type + " " + name + ": " + prefix, reason, details, key);
  }

  /** Creates an {@code INVALID} exception. */
  public static LullException invalid(String message) {
    return new LullException(Kind.INVALID, message);
  }

  /** Creates a {@code NOT_FOUND} exception for a {@code description} such as {@code run run_1}. */
  public static LullException notFound(String description) {
    return new LullException(Kind.NOT_FOUND, "there is no " + description);
  }

  /** Creates a {@code CONFLICT} exception. */
  public static LullException conflict(String message) {
    return new LullException(Kind.CONFLICT, message);
  }

  /**
   * Returns the key of the rejected setting, or null if the error has none. A setter that rejects
   * its own argument may omit it.
   */
  public @Nullable ConfigKey getConfigKey() {
    return configKey;
  }

  /** Returns the message without the prefix that names a bot or step. */
  public String getReason() {
    return reason;
  }

  /** Returns the category of the error. */
  public Kind kind() {
    return kind;
  }

  /** Returns the schema validation errors, each as {@code $.path: message}, or an empty list. */
  public List<String> details() {
    return details;
  }
}
