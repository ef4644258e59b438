package dev.lull.internal.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.auto.value.AutoValue;
import dev.lull.Model;
import dev.lull.Tool;
import java.util.Locale;
import javax.annotation.Nullable;

/** A configuration name qualified by its kind, since a bot and a model may have the same name. */
@AutoValue
public abstract class ResourceName {

  /**
   * Bots, steps, workflows and alerts own work. The others are resources for which work is queued.
   */
  public enum Kind {
    BOT,
    STEP,
    WORKFLOW,
    ALERTS,
    MODEL,
    TOOL,
    CHANNEL,
    DESTINATION;

    private final String prefix = name().toLowerCase(Locale.ROOT) + " ";
  }

  public static ResourceName of(Kind kind, String name) {
    return new AutoValue_ResourceName(kind, name);
  }

  /** Parses the result of {@link #toString()}. */
  @JsonCreator
  public static ResourceName parse(String text) {
    for (Kind kind : Kind.values()) {
      if (text.startsWith(kind.prefix)) {
        return of(kind, text.substring(kind.prefix.length()));
      }
    }
    throw new IllegalArgumentException("invalid resource name: " + text);
  }

  public static ResourceName of(Model model) {
    return of(Kind.MODEL, model.name());
  }

  public static ResourceName of(Tool tool) {
    return of(Kind.TOOL, tool.name());
  }

  public abstract Kind getKind();

  public abstract String getName();

  /** Returns the name if this is of {@code kind}, or else null. */
  public final @Nullable String getNameIf(Kind kind) {
    return getKind() == kind ? getName() : null;
  }

  /** Returns the stored form, such as {@code bot support}. */
  @JsonValue
  @Override
  public final String toString() {
    return getKind().prefix + getName();
  }
}
