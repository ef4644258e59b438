package dev.lull.internal.storage;

import dev.lull.internal.util.Digests;
import java.nio.charset.StandardCharsets;
import javax.annotation.Nullable;

/**
 * Identifies one conversation, subject, alert topic or shared state. A command accesses one key, so
 * the key is the unit of locking and could be the unit of sharding.
 */
public final class EntityKey implements Comparable<EntityKey> {
  private static final int DIGEST_BYTES = 15;
  private static final char[] HEX = "0123456789abcdef".toCharArray();

  /** The entity type, which is stored as the key's first character. */
  public enum Kind {
    CONVERSATION('c'),
    SUBJECT('s'),
    ALERT('a'),
    SHARED_STATE('x');

    private final char prefix;

    Kind(char prefix) {
      this.prefix = prefix;
    }
  }

  private final String text;

  private EntityKey(String text) {
    this.text = text;
  }

  /** Derives the key of {@code id}. {@code scope} contains no NUL, so the pair is unambiguous. */
  public static EntityKey of(Kind kind, String scope, String id) {
    return new EntityKey(kind.prefix + computeDigest(scope + '\0' + id));
  }

  /** Parses the result of {@link #toString()}. */
  public static EntityKey parse(String text) {
    return new EntityKey(text);
  }

  /** Returns the first 120 bits of the SHA-256 of {@code text}, in hex. */
  public static String computeDigest(String text) {
    byte[] hash = Digests.createSha256().digest(text.getBytes(StandardCharsets.UTF_8));
    char[] hex = new char[2 * DIGEST_BYTES];
    for (int i = 0; i < DIGEST_BYTES; i++) {
      hex[2 * i] = HEX[(hash[i] >> 4) & 0xf];
      hex[2 * i + 1] = HEX[hash[i] & 0xf];
    }
    return new String(hex);
  }

  public Kind getKind() {
    if (text.charAt(0) == Kind.CONVERSATION.prefix) {
      return Kind.CONVERSATION;
    }
    if (text.charAt(0) == Kind.SUBJECT.prefix) {
      return Kind.SUBJECT;
    }
    return text.charAt(0) == Kind.ALERT.prefix ? Kind.ALERT : Kind.SHARED_STATE;
  }

  /** Returns 60 uniformly distributed bits of the key. */
  public long getHash() {
    return Long.parseLong(text, 1, 16, 16);
  }

  @Override
  public int compareTo(EntityKey other) {
    return text.compareTo(other.text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntityKey && text.equals(((EntityKey) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
