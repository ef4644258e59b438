package dev.lull.connectors.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import javax.annotation.Nullable;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Computes HMAC-SHA256 of a prefix and a body with one key. Thread-safe. */
public final class Hmac {
  private static final String ALGORITHM = "HmacSHA256";

  private final SecretKeySpec key;

  /** Creates an instance with {@code key}, which must not be empty. */
  public Hmac(byte[] key) {
    this.key = new SecretKeySpec(key, ALGORITHM);
  }

  /** Creates an instance whose key is {@code secret} in UTF-8. */
  public Hmac(String secret) {
    this(secret.getBytes(UTF_8));
  }

  /** Compares secrets in a time that is independent of their content. Null is never equal. */
  public static boolean constantTimeEquals(String expected, @Nullable String actual) {
    return actual != null
        && MessageDigest.isEqual(expected.getBytes(UTF_8), actual.getBytes(UTF_8));
  }

  /** Returns the signature in lower-case hexadecimal. */
  public String signToHex(String prefix, byte[] body) {
    return ByteBufUtil.hexDump(sign(prefix, body));
  }

  public String signToBase64(String prefix, byte[] body) {
    return Base64.getEncoder().encodeToString(sign(prefix, body));
  }

  private byte[] sign(String prefix, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update(prefix.getBytes(UTF_8));
      return mac.doFinal(body);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(ALGORITHM + " is unavailable", e);
    }
  }
}
