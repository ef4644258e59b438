package dev.lull.connectors.model;

import dev.lull.Attachment;
import java.net.URLConnection;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** An image for a model: a URL that the provider downloads, or inline base64 data. */
final class ImageInput {
  /** The types that both OpenAI and Anthropic accept. */
  static final Set<String> COMMON_MIME_TYPES =
      Set.of("image/png", "image/jpeg", "image/webp", "image/gif");

  private static final Pattern HTTP_URL = Pattern.compile("(?i)https?://");
  static final Pattern DATA_URL = Pattern.compile("(?i)data:([^;,]*+)[^,]*;base64,");

  private final String url;
  private final @Nullable String mimeType;
  private final int dataStart;

  private ImageInput(String url, @Nullable String mimeType, int dataStart) {
    this.url = url;
    this.mimeType = mimeType == null ? null : normalizeMimeType(mimeType);
    this.dataStart = dataStart;
  }

  /** Returns empty if {@code attachment} is not an image, or has a known unsupported type. */
  static Optional<ImageInput> fromAttachment(Attachment attachment, Set<String> supportedTypes) {
    String url = attachment.url();
    String declaredType = attachment.mime();
    Matcher dataUrl = DATA_URL.matcher(url);
    ImageInput image;
    if (dataUrl.lookingAt()) {
      image = new ImageInput(url, dataUrl.group(1), dataUrl.end());
    } else if (HTTP_URL.matcher(url).lookingAt()) {
      image = new ImageInput(url, declaredType == null ? guessMimeType(url) : declaredType, 0);
    } else {
      return Optional.empty();
    }
    boolean isSupported =
        image.mimeType == null
            ? attachment.type().equals("image")
            : supportedTypes.contains(image.mimeType);
    return isSupported ? Optional.of(image) : Optional.empty();
  }

  String getUrl() {
    return url;
  }

  /** Returns null only for a URL of unknown type. */
  @Nullable
  String getMimeType() {
    return mimeType;
  }

  boolean isInline() {
    return dataStart > 0;
  }

  /** Returns the data of an inline image. */
  String getBase64Data() {
    return url.substring(dataStart);
  }

  private static @Nullable String guessMimeType(String url) {
    return URLConnection.guessContentTypeFromName(url.split("[?#]", 2)[0]);
  }

  static String normalizeMimeType(String mimeType) {
    String essence = mimeType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    return essence.equals("image/jpg") ? "image/jpeg" : essence;
  }
}
