package dev.lull.server.auth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.FlowScope;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Person;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.SharedState;
import io.netty.buffer.ByteBufUtil;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts conversation tokens with AES-GCM, so that any node can verify one without storing it,
 * and its holder cannot read the sender's metadata. Thread-safe.
 *
 * <p>The key derives from all of the issuer's settings, so changing one invalidates the token. It
 * also derives from a random salt in the database, so a holder cannot guess a weak secret offline.
 */
public final class ConversationTokenCodec {
  private static final String PREFIX = "lull_conversation_";

  /** Common proxies limit a header line to 8 KB. */
  private static final int MAX_TOKEN_CHARS = 8000;

  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final Duration SALT_LIFETIME = Duration.ofDays(100 * 365);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final TokenRegistry issuers;
  private final SharedState saltState;
  private final Clock clock;
  private @Nullable CompletableFuture<String> salt;

  public ConversationTokenCodec(Lull lull, TokenRegistry issuers, Clock clock) {
    this.issuers = issuers;
    this.saltState = lull.sharedState("conversation-token-salt");
    this.clock = clock;
  }

  /** Returns whether {@code secret} claims to be a conversation token. */
  public static boolean hasPrefix(String secret) {
    return secret.startsWith(PREFIX);
  }

  /** Completes with the bearer secret of {@code token}. */
  public CompletableFuture<String> encode(ConversationToken token) {
    byte[] claims =
        JsonCodec.toBytes(
            Json.object()
                .put("bot", token.getBot())
                .put("conversation", token.getConversation())
                .putPOJO("sender", token.getSender())
                .put("expires_at", token.getExpiresAt().toEpochMilli()));
    return loadSalt()
        .thenApply(
            loadedSalt -> {
              byte[] encrypted = encrypt(deriveKey(token.getIssuer(), loadedSalt), claims);
              String secret =
                  PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(encrypted);
              Preconditions.checkMaxSize(
                  "the token with this sender", secret.length(), MAX_TOKEN_CHARS, "characters");
              return secret;
            });
  }

  /**
   * Completes with the token, or with empty if it is invalid or has expired.
   *
   * @param secret a secret that {@link #hasPrefix} accepts
   */
  public CompletableFuture<Optional<ConversationToken>> decode(String secret) {
    byte[] encrypted = decodeBase64(secret.substring(PREFIX.length()));
    if (encrypted.length < NONCE_BYTES + TAG_BYTES) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    return loadSalt()
        .thenApply(
            loadedSalt ->
                findToken(encrypted, loadedSalt)
                    .filter(token -> clock.instant().isBefore(token.getExpiresAt())));
  }

  private Optional<ConversationToken> findToken(byte[] encrypted, String loadedSalt) {
    for (ApiToken issuer : issuers.getAll()) {
      Optional<byte[]> claims = decrypt(deriveKey(issuer, loadedSalt), encrypted);
      if (claims.isPresent()) {
        return Optional.of(parseClaims(issuer, Json.parse(claims.get())));
      }
    }
    return Optional.empty();
  }

  private static ConversationToken parseClaims(ApiToken issuer, JsonNode claims) {
    JsonNode sender = claims.path("sender");
    return ConversationToken.of(
        issuer,
        claims.required("bot").asText(),
        claims.required("conversation").asText(),
        sender.isObject()
            ? Person.of(
                sender.path("id").textValue(),
                sender.path("name").textValue(),
                sender.get("metadata"))
            : null,
        Instant.ofEpochMilli(claims.required("expires_at").asLong()));
  }

  /** Reads the salt once, and creates it if no node has. A failed read is repeated. */
  private synchronized CompletableFuture<String> loadSalt() {
    if (salt == null || salt.isCompletedExceptionally()) {
      String candidate = UUID.randomUUID().toString();
      salt =
          saltState
              .update(
                  SALT_LIFETIME, state -> state.has("salt") ? state : state.put("salt", candidate))
              .thenApply(state -> state.required("salt").asText());
    }
    return salt;
  }

  private static SecretKeySpec deriveKey(ApiToken issuer, String loadedSalt) {
    FlowScope scope = issuer.getScope();
    List<Object> settings =
        List.of(
            issuer.getName(),
            issuer.getRole(),
            scope.isRestricted(),
            new TreeSet<>(scope.getBots()),
            new TreeSet<>(scope.getSteps()),
            new TreeSet<>(scope.getWorkflows()));
    String key = issuer.signMessage("conversation token " + loadedSalt + " " + settings);
    return new SecretKeySpec(ByteBufUtil.decodeHexDump(key), "AES");
  }

  /** Returns the nonce, followed by the ciphertext. */
  private static byte[] encrypt(SecretKeySpec key, byte[] plaintext) {
    byte[] encrypted = new byte[NONCE_BYTES + plaintext.length + TAG_BYTES];
    RANDOM.nextBytes(encrypted);
    try {
      createCipher(Cipher.ENCRYPT_MODE, key, encrypted)
          .doFinal(plaintext, 0, plaintext.length, encrypted, NONCE_BYTES);
      return encrypted;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM is unavailable", e);
    }
  }

  private static Optional<byte[]> decrypt(SecretKeySpec key, byte[] encrypted) {
    try {
      return Optional.of(
          createCipher(Cipher.DECRYPT_MODE, key, encrypted)
              .doFinal(encrypted, NONCE_BYTES, encrypted.length - NONCE_BYTES));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM is unavailable", e);
    }
  }

  /** The nonce is the start of {@code encrypted}. */
  private static Cipher createCipher(int mode, SecretKeySpec key, byte[] encrypted)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, encrypted, 0, NONCE_BYTES));
    return cipher;
  }

  /** Returns no bytes if {@code text} is malformed. */
  private static byte[] decodeBase64(String text) {
    try {
      return Base64.getUrlDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      return new byte[0];
    }
  }
}
