package dev.lull.connectors.model;

import dev.lull.Attachment;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The file of a transcription, from a base64 {@code data:} URL. */
final class AudioInput {
  private static final String UNKNOWN_MIME_TYPE = "application/octet-stream";
  private static final Pattern MEDIA_TYPE =
      Pattern.compile("(?:audio|video)/(?:x-)?([a-z0-9]{1,16})");
  private static final Pattern EXTENSION = Pattern.compile("\\.([a-z0-9]{1,16})$");

  /** Servers infer the format from the extension, and accept only its common spelling. */
  private static final Map<String, String> EXTENSIONS_BY_ALIAS =
      Map.of("oga", "ogg", "opus", "ogg", "mpeg", "mp3", "wave", "wav", "weba", "webm");

  private final String url;
  private final int dataStart;
  private final String mimeType;
  private final Optional<String> extension;

  /**
   * Reads {@code audio}.
   *
   * @throws ModelException if it has another kind of URL. A client may have supplied that URL, so a
   *     download would expose the node's network.
   */
  AudioInput(Attachment audio) {
    this.url = audio.url();
    Matcher dataUrl = ImageInput.DATA_URL.matcher(url);
    if (!dataUrl.lookingAt()) {
      throw createError(
          "audio_not_inline",
          "the audio's url must be a base64 data: URL or a file of the bot's channel,"
              + " because Lull downloads no other URL");
    }
    this.dataStart = dataUrl.end();
    Optional<Matcher> mediaType =
        Stream.of(dataUrl.group(1), audio.mime())
            .filter(Objects::nonNull)
            .map(type -> MEDIA_TYPE.matcher(ImageInput.normalizeMimeType(type)))
            .filter(Matcher::matches)
            .findFirst();
    this.mimeType = mediaType.map(Matcher::group).orElse(UNKNOWN_MIME_TYPE);
    this.extension =
        mediaType
            .or(
                () ->
                    Optional.ofNullable(audio.name())
                        .map(name -> EXTENSION.matcher(name.toLowerCase(Locale.ROOT)))
                        .filter(Matcher::find))
            .map(match -> EXTENSIONS_BY_ALIAS.getOrDefault(match.group(1), match.group(1)));
  }

  /** Returns a name that contains none of the sender's text but a validated extension. */
  String getFileName() {
    return "audio" + extension.map(suffix -> "." + suffix).orElse("");
  }

  String getMimeType() {
    return mimeType;
  }

  /** Returns the file's bytes, or throws {@link ModelException} if they are not base64. */
  byte[] decodeContent() {
    try {
      return Base64.getDecoder().decode(url.substring(dataStart));
    } catch (IllegalArgumentException e) {
      throw createError("invalid_audio", "the audio's data: URL is not base64: " + e.getMessage());
    }
  }

  private static ModelException createError(String code, String message) {
    return new ModelException(Outcome.PERMANENT, message).code(code);
  }
}
