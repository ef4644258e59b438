package dev.lull.connectors.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Computes and verifies webhook signatures independently of the code under test. */
public final class Signatures {
  private Signatures() {}

  /** Asserts that {@code request} has a valid Standard Webhooks signature for {@code key}. */
  public static void assertSigned(RecordedRequest request, byte[] key) {
    String prefix =
        request.getHeader("webhook-id") + "." + request.getHeader("webhook-timestamp") + ".";
    String expected =
        Base64.getEncoder().encodeToString(computeHmac(key, prefix, request.getBody()));
    assertThat(request.getHeader("webhook-signature")).isEqualTo("v1," + expected);
  }

  public static String signToHex(String secret, String prefix, byte[] body) {
    return String.format(
        "%064x", new BigInteger(1, computeHmac(secret.getBytes(UTF_8), prefix, body)));
  }

  private static byte[] computeHmac(byte[] key, String prefix, byte[] body) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      mac.update(prefix.getBytes(UTF_8));
      return mac.doFinal(body);
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
