package dev.lull.server.http.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.util.Digests;
import dev.lull.server.auth.ApiToken;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates the subjects of chat runs. A request cannot join a run of a different token. */
final class ChatSubjectGenerator {
  private static final int HASH_BYTES = 18;
  private static final Pattern RETRY_SUFFIX = Pattern.compile(":retry(\\d{1,9})$");

  private final AtomicLong latestMicros = new AtomicLong();

  /** Returns the deterministic subject for an {@code Idempotency-Key}. */
  static String createSubjectForKey(ApiToken token, String key) {
    return "chat:key:" + hashWithToken(token, key.getBytes(UTF_8));
  }

  /** Returns the common prefix of the subjects of all requests with this token and body. */
  static String createPrefix(ApiToken token, byte[] body) {
    return "chat:" + hashWithToken(token, body) + ":";
  }

  /** Returns a subject that sorts after earlier ones. Its random part is unique across nodes. */
  String createUniqueSubject(String prefix, int retryCount) {
    long nowMicros = System.currentTimeMillis() * 1000;
    long micros = latestMicros.updateAndGet(latest -> Math.max(latest + 1, nowMicros));
    String subject =
        prefix + micros + "-" + Integer.toHexString(ThreadLocalRandom.current().nextInt());
    return retryCount == 0 ? subject : subject + ":retry" + retryCount;
  }

  /** The SDK's retry count on the request that created the run with {@code subject}. */
  static int parseRetryCount(String subject) {
    Matcher suffix = RETRY_SUFFIX.matcher(subject);
    return suffix.find() ? Integer.parseInt(suffix.group(1)) : 0;
  }

  private static String hashWithToken(ApiToken token, byte[] content) {
    MessageDigest digest = Digests.createSha256();
    digest.update((token.getName().length() + ":" + token.getName()).getBytes(UTF_8));
    byte[] hash = Arrays.copyOf(digest.digest(content), HASH_BYTES);
    return Base64.getUrlEncoder().encodeToString(hash);
  }
}
