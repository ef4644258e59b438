package dev.lull.connectors.internal.http;

import static dev.lull.internal.util.Preconditions.checkSetting;

import dev.lull.LullException;
import java.time.Instant;
import java.util.Base64;
import javax.annotation.Nullable;

/** Adds the headers of the Standard Webhooks specification to requests. */
public final class WebhookSigner {
  private static final String SECRET_PREFIX = "whsec_";

  private final @Nullable Hmac hmac;

  /**
   * Creates a signer.
   *
   * @param secret {@code whsec_} followed by a base64 key, or any other text as a literal key. If
   *     null, requests have an id and a timestamp but no signature.
   * @throws LullException if {@code secret} is blank or its base64 is invalid
   */
  public WebhookSigner(@Nullable String secret) {
    this.hmac = secret == null ? null : createHmac(secret);
  }

  /** Returns {@code secret} without its public prefix, for redaction. */
  public static @Nullable String getKeyMaterial(@Nullable String secret) {
    return secret != null && secret.startsWith(SECRET_PREFIX)
        ? secret.substring(SECRET_PREFIX.length())
        : secret;
  }

  /** Sets the JSON {@code body} and its id, timestamp and signature headers. */
  public HttpRequestSpec signRequest(HttpRequestSpec request, String id, Instant now, byte[] body) {
    return setSignatureHeaders(request, id, now, body).setBody("application/json", body);
  }

  /** Sets only the headers. {@code body} is empty for a request that has none. */
  public HttpRequestSpec setSignatureHeaders(
      HttpRequestSpec request, String id, Instant now, byte[] body) {
    String timestamp = Long.toString(now.getEpochSecond());
    request.setHeader("webhook-id", id).setHeader("webhook-timestamp", timestamp);
    if (hmac != null) {
      request.setHeader(
          "webhook-signature", "v1," + hmac.signToBase64(id + "." + timestamp + ".", body));
    }
    return request;
  }

  private static Hmac createHmac(String secret) {
    checkSetting(
        !secret.isBlank() && !secret.equals(SECRET_PREFIX),
        "secret",
        "secret must not be empty; omit it to send unsigned requests");
    if (!secret.startsWith(SECRET_PREFIX)) {
      return new Hmac(secret);
    }
    try {
      return new Hmac(Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length())));
    } catch (IllegalArgumentException notBase64) {
      throw LullException.invalid(
              "secret starts with " + SECRET_PREFIX + ", but the rest is not base64")
          .withSetting("secret");
    }
  }
}
