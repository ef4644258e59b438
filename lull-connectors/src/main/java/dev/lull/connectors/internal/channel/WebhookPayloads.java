package dev.lull.connectors.internal.channel;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Message;
import java.time.Instant;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.annotation.Nullable;

/** Reads the JSON values that the events of all services have in common. */
public final class WebhookPayloads {
  private static final String TRUNCATION_NOTE = "\n[The rest was too long to keep.]";
  private static final long MAX_EPOCH_SECONDS = 1L << 36;

  private WebhookPayloads() {}

  /** Returns {@code field} as text, or "" if it is missing or null. */
  public static String readText(JsonNode parent, String field) {
    return parent.path(field).asText("");
  }

  /** Returns {@code field} as text, or null if it is missing or empty. */
  public static @Nullable String readTextOrNull(JsonNode parent, String field) {
    String text = readText(parent, field);
    return text.isEmpty() ? null : text;
  }

  /** Returns the items of {@code array}, or an empty stream if it is missing. */
  public static <T> Stream<T> streamItems(Iterable<T> array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  /** Returns at most {@code maxChars} characters, ending in a note if text was removed. */
  static String truncateText(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    int end = maxChars - TRUNCATION_NOTE.length();
    boolean splitsSurrogatePair = Character.isLowSurrogate(text.charAt(end));
    return text.substring(0, splitsSurrogatePair ? end - 1 : end) + TRUNCATION_NOTE;
  }

  /**
   * Returns {@code message} with {@code unixSeconds} as its time, or unchanged if that is invalid.
   */
  public static Message withSentAt(Message message, JsonNode unixSeconds) {
    double seconds = unixSeconds.asDouble();
    return seconds > 0 && seconds < MAX_EPOCH_SECONDS
        ? message.sentAt(Instant.ofEpochMilli(Math.round(seconds * 1000)))
        : message;
  }

  /** Returns "image", "audio", "video" or "file", according to {@code mimeType}. */
  public static String getAttachmentType(String mimeType) {
    return Stream.of("image", "audio", "video")
        .filter(type -> mimeType.startsWith(type + "/"))
        .findFirst()
        .orElse("file");
  }

  /** Joins the values that are not blank. */
  public static String joinNonBlank(String separator, String... values) {
    return Stream.of(values).filter(value -> !value.isBlank()).collect(joining(separator));
  }
}
