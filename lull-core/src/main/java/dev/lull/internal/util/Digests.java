package dev.lull.internal.util;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Creates message digests without a checked exception. */
public final class Digests {
  private Digests() {}

  public static MessageDigest createSha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
