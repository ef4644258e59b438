package dev.lull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.auto.value.AutoValue;
import dev.lull.internal.util.Preconditions;
import javax.annotation.Nullable;

/**
 * An image, audio, video or file attached to a message. Lull stores its URL, not its content.
 * Immutable.
 */
@AutoValue
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class Attachment {
  Attachment() {}

  /**
   * Creates an attachment. {@code mime} and {@code name} are null if unknown.
   *
   * @throws LullException if {@code url} is blank, or {@code type} is not a {@link Limits#ID_CHARS
   *     valid id}
   */
  @JsonCreator
  public static Attachment of(
      @JsonProperty("type") String type,
      @JsonProperty("mime") @Nullable String mime,
      @JsonProperty("url") String url,
      @JsonProperty("name") @Nullable String name) {
    Preconditions.checkArgument(!url.isBlank(), "attachment url is empty");
    return new AutoValue_Attachment(
        Preconditions.checkId("attachment type", type), mime, url, name);
  }

  /** Returns the category, such as {@code image}, {@code audio}, {@code video} or {@code file}. */
  public abstract String type();

  /** Returns the media type, such as {@code image/png}, or null if unknown. */
  public abstract @Nullable String mime();

  /** Returns the URL of the content. */
  public abstract String url();

  /** Returns the file name, or null if unknown. */
  public abstract @Nullable String name();
}
