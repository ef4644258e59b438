package dev.lull.server.http.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpUtil;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import javax.annotation.Nullable;

/**
 * Decodes a request's bytes strictly. Replacing malformed bytes would corrupt a message, or make
 * two different conversation ids equal.
 */
final class CharsetDecoding {
  private CharsetDecoding() {}

  static String decodePathSegment(String segment) {
    return decodeQueryComponent(segment.replace("+", "%2B"));
  }

  static String decodeQueryComponent(String encoded) {
    try {
      // Netty decodes the request line as one character per byte.
      return decodeStrictly(URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1), UTF_8);
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new HttpProblemException(
          400, "\"" + encoded + "\" in the URL is not percent-encoded UTF-8");
    }
  }

  static String decodeBody(byte[] body, @Nullable String contentType) {
    Charset charset = parseCharset(contentType);
    try {
      return decodeStrictly(body, charset);
    } catch (CharacterCodingException e) {
      throw new HttpProblemException(
          400,
          "the body is not valid "
              + charset
              + " text: send UTF-8, or name the body's charset, as in"
              + " \"Content-Type: application/json; charset=windows-1252\"");
    }
  }

  private static Charset parseCharset(@Nullable String contentType) {
    CharSequence declared = contentType == null ? null : HttpUtil.getCharsetAsSequence(contentType);
    if (declared == null) {
      return UTF_8;
    }
    try {
      return Charset.forName(declared.toString().replace("\"", "").strip());
    } catch (IllegalArgumentException e) {
      throw new HttpProblemException(415, "the charset " + declared + " is unknown: send UTF-8");
    }
  }

  private static String decodeStrictly(byte[] bytes, Charset charset)
      throws CharacterCodingException {
    return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
  }
}
