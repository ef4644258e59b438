package dev.lull.internal.client;

import dev.lull.internal.execution.PublicId;
import dev.lull.internal.jdbc.postgres.NotificationChannel;
import dev.lull.internal.runtime.draft.DraftUpdate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Packs draft updates into notification payloads. They are encrypted, because any role of the
 * database can listen to any channel, and the server may log them. Not thread-safe.
 */
final class DraftCodec {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final int MAX_PLAINTEXT_BYTES =
      NotificationChannel.MAX_PAYLOAD_CHARS / 4 * 3 - NONCE_BYTES - TAG_BYTES;

  /** At 3 bytes for each character, a part and its header fit in one payload. */
  private static final int MAX_PART_CHARS = 1500;

  private final SecureRandom random = new SecureRandom();
  private final Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
  private final SecretKeySpec key;

  /** {@code encodedKey} is a result of {@link #generateKey}. */
  DraftCodec(String encodedKey) throws GeneralSecurityException {
    this.key = new SecretKeySpec(Base64.getDecoder().decode(encodedKey), "AES");
  }

  static String generateKey() {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return Base64.getEncoder().encodeToString(key);
  }

  List<String> encode(List<DraftUpdate> updates) throws IOException, GeneralSecurityException {
    List<String> payloads = new ArrayList<>();
    ByteArrayOutputStream plaintext = new ByteArrayOutputStream();
    for (DraftUpdate update : updates) {
      int start = 0;
      do {
        int end = findPartEnd(update.getText(), start);
        byte[] part = encodePart(update, start, end);
        if (plaintext.size() + part.length > MAX_PLAINTEXT_BYTES) {
          payloads.add(encrypt(plaintext.toByteArray()));
          plaintext.reset();
        }
        plaintext.writeBytes(part);
        start = end;
      } while (start < update.getText().length());
    }
    if (plaintext.size() > 0) {
      payloads.add(encrypt(plaintext.toByteArray()));
    }
    return payloads;
  }

  private static int findPartEnd(String text, int start) {
    int end = Math.min(text.length(), start + MAX_PART_CHARS);
    return end < text.length() && Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end;
  }

  private static byte[] encodePart(DraftUpdate update, int start, int end) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream output = new DataOutputStream(bytes);
    output.writeUTF(update.getId().toString());
    output.writeInt(update.getAttempt());
    output.writeUTF(update.getModel());
    output.writeInt(update.getOffset() + start);
    output.writeUTF(update.getText().substring(start, end));
    return bytes.toByteArray();
  }

  private String encrypt(byte[] plaintext) throws GeneralSecurityException {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(8 * TAG_BYTES, nonce));
    byte[] message = Arrays.copyOf(nonce, NONCE_BYTES + plaintext.length + TAG_BYTES);
    cipher.doFinal(plaintext, 0, plaintext.length, message, NONCE_BYTES);
    return Base64.getEncoder().encodeToString(message);
  }

  /** Returns an empty list for a payload that was not encoded with this key. */
  List<DraftUpdate> decode(String payload) throws IOException {
    byte[] plaintext;
    try {
      byte[] message = Base64.getDecoder().decode(payload);
      if (message.length < NONCE_BYTES + TAG_BYTES) {
        return List.of();
      }
      cipher.init(
          Cipher.DECRYPT_MODE, key, new GCMParameterSpec(8 * TAG_BYTES, message, 0, NONCE_BYTES));
      plaintext = cipher.doFinal(message, NONCE_BYTES, message.length - NONCE_BYTES);
    } catch (GeneralSecurityException | IllegalArgumentException notAuthentic) {
      return List.of();
    }
    List<DraftUpdate> updates = new ArrayList<>();
    DataInputStream input = new DataInputStream(new ByteArrayInputStream(plaintext));
    while (input.available() > 0) {
      updates.add(
          DraftUpdate.of(
              PublicId.parse(input.readUTF()),
              input.readInt(),
              input.readUTF(),
              input.readInt(),
              input.readUTF()));
    }
    return updates;
  }
}
