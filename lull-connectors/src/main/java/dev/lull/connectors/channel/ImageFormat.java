package dev.lull.connectors.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The image formats that providers accept, detected by file signature. A provider rejects the whole
 * prompt if one image has another format or a wrong MIME type.
 */
enum ImageFormat {
  JPEG("image/jpeg", "\\xFF\\xD8\\xFF"),
  PNG("image/png", "\\x89PNG"),
  GIF("image/gif", "GIF8"),
  WEBP("image/webp", "RIFF.{4}WEBP");

  private static final int MAX_SIGNATURE_BYTES = 12;

  private final String mimeType;
  private final Pattern signature;

  ImageFormat(String mimeType, String signature) {
    this.mimeType = mimeType;
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
  }

  static Optional<String> detectMimeType(byte[] content) {
    String header =
        new String(content, 0, Math.min(MAX_SIGNATURE_BYTES, content.length), ISO_8859_1);
    return Stream.of(values())
        .filter(format -> format.signature.matcher(header).lookingAt())
        .map(format -> format.mimeType)
        .findFirst();
  }
}
