package dev.lull.internal.conversation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.lull.Bot;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessagePayload;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.view.ConversationEvent;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** Reads and writes a conversation's events during one command. */
final class EventLog {
  private final CommandContext context;
  private final RecordAccessor records;
  private final ConversationState state;

  EventLog(CommandContext context, ConversationState state) {
    this.context = context;
    this.records = context.getRecords();
    this.state = state;
  }

  /** Appends an event, whose other fields the caller may set until the command ends. */
  EventRecord append(ConversationEvent.Type type) {
    // Ids follow the clock, so they keep rising even if the conversation is erased and restarted.
    state.lastEventId = Math.max(state.lastEventId + 1, context.getTimeMs());
    EventRecord record = new EventRecord(state.lastEventId, type, context.getTimeMs());
    save(record);
    context.getActions().getLastEventIds().put(context.getKey(), record.getId());
    return record;
  }

  EventRecord append(ConversationEvent.Type type, Message message) {
    EventRecord record = append(type);
    record
        .setMessage(message)
        .ifPresent(payload -> records.put(MessagePayload.TABLE, record.getId(), payload));
    return record;
  }

  EventRecord appendBotReply(PublicId replyId, String text) {
    return append(
        ConversationEvent.Type.REPLY,
        Message.of(replyId.toString(), text).withRole(Message.Role.ASSISTANT));
  }

  void save(EventRecord record) {
    records.put(EventRecord.TABLE, record.getId(), record);
  }

  /** Returns the event's separately stored payload, or null if it has none. */
  @Nullable
  MessagePayload loadPayload(EventRecord record) {
    return record.payloadChars == 0 ? null : records.get(MessagePayload.TABLE, record.getId());
  }

  void deletePayload(EventRecord record) {
    if (record.payloadChars != 0) {
      records.deleteUnread(MessagePayload.TABLE, record.getId());
      record.payloadChars = 0;
    }
  }

  @Nullable
  EventRecord findMessage(String messageId) {
    return records.findByName(EventRecord.TABLE, messageId);
  }

  /**
   * @throws LullException if the conversation has no such message
   */
  EventRecord getMessage(String messageId) {
    EventRecord record = findMessage(messageId);
    if (record == null) {
      throw LullException.notFound("message " + messageId + " in this conversation");
    }
    return record;
  }

  /**
   * Whether {@code message} is stored already.
   *
   * @throws LullException if its id is stored with other text
   */
  boolean isDuplicate(Message message) {
    EventRecord existing = findMessage(message.id());
    if (existing != null && !existing.matchesOriginalText(message.text())) {
      throw LullException.invalid(
          "message "
              + message.id()
              + " already exists with different text. Edit it, or use a new id");
    }
    return existing != null;
  }

  /** Excludes a message from all later prompts. It stays in the log. */
  void drop(EventRecord record) {
    record.dropped = true;
    save(record);
  }

  /** The unanswered messages up to {@code lastEventId}, in the order that they were written. */
  List<EventRecord> listUnansweredThrough(long lastEventId) {
    return state.unanswered.stream()
        .filter(message -> message.eventId <= lastEventId)
        .sorted(PendingMessage.WRITE_ORDER)
        .map(message -> requireNonNull(records.get(EventRecord.TABLE, message.eventId)))
        .collect(toList());
  }

  /** The last {@link Bot#history()} messages that need no answer, newest first. */
  List<EventRecord> listHistory(Bot bot) {
    long firstUnansweredId =
        state.unanswered.isEmpty() ? Long.MAX_VALUE : state.unanswered.get(0).eventId;
    int fetchLimit = getHistoryFetchLimit(state, bot);
    for (int limit = fetchLimit; ; limit *= 2) {
      List<EventRecord> latest = records.listLastNamed(EventRecord.TABLE, limit);
      List<EventRecord> included = new ArrayList<>(latest);
      included.removeIf(record -> record.dropped);
      if (included.size() >= fetchLimit || latest.size() < limit) {
        included.removeIf(
            record ->
                record.getId() >= firstUnansweredId
                    && record.getMessage().getRole() == Message.Role.USER);
        return included.subList(0, Math.min(included.size(), bot.history()));
      }
    }
  }

  /** The number of latest messages that a prompt needs, if none of them is dropped. */
  static int getHistoryFetchLimit(ConversationState state, Bot bot) {
    return state.unanswered.size() + bot.history();
  }
}
