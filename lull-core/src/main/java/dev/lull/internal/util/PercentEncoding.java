package dev.lull.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;

/** The percent-encoding of URL components, in UTF-8. */
public final class PercentEncoding {
  private PercentEncoding() {}

  /**
   * Decodes {@code component}. Unlike in form encoding, a plus sign is literal.
   *
   * @throws IllegalArgumentException if a % is not followed by two hexadecimal digits
   */
  public static String decodeComponent(String component) {
    return URLDecoder.decode(component.replace("+", "%2B"), UTF_8);
  }
}
