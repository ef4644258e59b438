package dev.lull.bench.baseline;

import dev.lull.spi.ChatMessage;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A message or a reply in a conversation's history. */
final class HistoryEntry {
  /** PostgreSQL text values cannot contain NUL, so it needs no escaping. */
  private static final String FIELD_TERMINATOR = "\0";

  final long version;
  final boolean isReply;
  final String id;
  final String text;

  /** True for an unanswered message or an undelivered reply. */
  final boolean isPending;

  final List<String> covers;

  /** Reads a row of history.sql. */
  HistoryEntry(ResultSet row) throws SQLException {
    version = row.getLong(1);
    isReply = row.getBoolean(2);
    id = row.getString(3);
    text = row.getString(4);
    isPending = row.getBoolean(5);
    covers = isReply ? List.of((String[]) row.getArray(6).getArray()) : List.of();
  }

  private HistoryEntry(long version, String id, String text) {
    this.version = version;
    this.isReply = false;
    this.id = id;
    this.text = text;
    this.isPending = true;
    this.covers = List.of();
  }

  /** Encodes a message, which post.sql appends to the task data. */
  static byte[] encodeMessage(String id, String text) {
    return (id + FIELD_TERMINATOR + text + FIELD_TERMINATOR).getBytes(StandardCharsets.UTF_8);
  }

  /** Decodes the first messages of a conversation from the task data. */
  static List<HistoryEntry> decodeMessages(byte[] data) {
    String[] fields = new String(data, StandardCharsets.UTF_8).split(FIELD_TERMINATOR, -1);
    List<HistoryEntry> messages = new ArrayList<>();
    for (int i = 0; i + 1 < fields.length; i += 2) {
      messages.add(new HistoryEntry(messages.size() + 1, fields[i], fields[i + 1]));
    }
    return messages;
  }

  ChatMessage toChatMessage() {
    return ChatMessage.of(isReply ? ChatMessage.Role.ASSISTANT : ChatMessage.Role.USER, text);
  }
}
