package dev.lull.internal.conversation.prompt;

import static java.util.stream.Collectors.joining;

import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessagePayload;
import dev.lull.internal.conversation.log.MessageRecord;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.tool.EarlierWrite;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The messages that one attempt of a turn sends. */
final class ConversationPrompt implements Prompt {
  private final ModelRequest.Builder request;
  private final List<Entry> history = new ArrayList<>();
  private final List<Entry> unanswered = new ArrayList<>();
  private final List<EarlierWrite> writes;
  private final boolean hidesAttachments;
  private final int omittedCount;
  private long sizeChars;

  /** A snapshot of an event's message. */
  private static final class Entry {
    private final long eventId;
    private final long writtenAt;
    private final MessageRecord message;
    private final @Nullable MessagePayload payload;

    Entry(EventRecord event, @Nullable MessagePayload payload) {
      this.eventId = event.getId();
      this.writtenAt = event.getWrittenAt();
      this.message = event.getMessageForPrompt();
      this.payload = payload;
    }

    Message toMessage() {
      return message.toMessage(payload);
    }
  }

  /**
   * @param hidesAttachments whether attachments are only named, and writes have no details
   * @param omittedCount the number of unanswered messages that are left out
   */
  ConversationPrompt(
      ModelRequest.Builder request,
      List<EarlierWrite> writes,
      boolean hidesAttachments,
      int omittedCount) {
    this.request = request;
    this.writes = writes;
    this.hidesAttachments = hidesAttachments;
    this.omittedCount = omittedCount;
    for (EarlierWrite write : writes) {
      sizeChars += write.getSizeChars();
    }
  }

  /** Between two replies, the users' messages keep the order that their turn gave them. */
  void addHistory(List<EventRecord> oldestFirst) {
    int burstStart = 0;
    for (EventRecord event : oldestFirst) {
      if (event.getMessage().getRole() != Message.Role.USER) {
        sortBurst(burstStart);
        burstStart = history.size() + 1;
      }
      history.add(new Entry(event, null));
      sizeChars += event.getMessageForPrompt().getText().length();
    }
    sortBurst(burstStart);
  }

  private void sortBurst(int startIndex) {
    history
        .subList(startIndex, history.size())
        .sort(Comparator.comparingLong(entry -> entry.writtenAt));
  }

  void addUnanswered(EventRecord event, @Nullable MessagePayload payload) {
    Entry entry = new Entry(event, payload);
    unanswered.add(entry);
    sizeChars += entry.message.getText().length() + MessagePayload.getSizeChars(entry.toMessage());
  }

  @Override
  public long getSizeChars() {
    return sizeChars;
  }

  @Override
  public ModelRequest.Builder render() {
    List<Entry> entries = new ArrayList<>(history);
    entries.addAll(unanswered);
    List<Message> all = new ArrayList<>();
    entries.forEach(entry -> all.add(entry.toMessage()));
    SenderLabels labels = new SenderLabels(all);
    Deque<EarlierWrite> pendingWrites =
        writes.stream()
            .sorted(Comparator.comparingLong(this::getPosition))
            .collect(Collectors.toCollection(ArrayDeque::new));
    List<ChatMessage> messages = new ArrayList<>();
    List<Message> sent = new ArrayList<>();
    for (int index = 0; index < entries.size(); index++) {
      while (!pendingWrites.isEmpty()
          && getPosition(pendingWrites.getFirst()) < entries.get(index).eventId) {
        messages.addAll(pendingWrites.removeFirst().render(hidesAttachments));
      }
      if (index == history.size() && omittedCount > 0) {
        messages.add(
            ChatMessage.of(
                ChatMessage.Role.USER,
                "[" + omittedCount + " earlier message(s) could not be read]"));
      }
      Message message = all.get(index);
      String prefix =
          index == 0 || message.role() != Message.Role.USER
              ? ""
              : describeGap(entries.get(index - 1), entries.get(index));
      if (index < history.size()) {
        // Old links expire, and one that a provider cannot fetch would fail every later turn.
        messages.add(render(prefix, message, labels, List.of(), ""));
      } else {
        Message visible = hidesAttachments ? message.withAttachments(List.of()) : message;
        sent.add(visible);
        messages.add(
            render(
                prefix,
                message,
                labels,
                visible.attachments(),
                hidesAttachments ? "; it could not be read" : ""));
      }
    }
    pendingWrites.forEach(write -> messages.addAll(write.render(hidesAttachments)));
    return request.messages(messages).unanswered(Collections.unmodifiableList(sent));
  }

  /** An unreported write follows the history, so that no earlier reply seems to be about it. */
  private long getPosition(EarlierWrite write) {
    return write.isReported() || history.isEmpty()
        ? write.getPosition()
        : Math.max(write.getPosition(), history.get(history.size() - 1).eventId);
  }

  /** Without this, a model takes a request from last week for a part of today's. */
  private static String describeGap(Entry previous, Entry next) {
    long days = Duration.ofMillis(next.writtenAt - previous.writtenAt).toDays();
    return days < 1 ? "" : "[" + days + (days == 1 ? " day" : " days") + " later]\n";
  }

  private static ChatMessage render(
      String prefix,
      Message message,
      SenderLabels labels,
      List<Attachment> sentAttachments,
      String attachmentNote) {
    StringBuilder text = new StringBuilder(message.text());
    for (Attachment attachment : message.attachments()) {
      String description =
          Stream.of(attachment.type(), attachment.mime(), attachment.name())
              .filter(Objects::nonNull)
              .collect(joining(", "));
      text.append(text.length() == 0 ? "" : "\n")
          .append("[attachment: " + description + attachmentNote + "]");
    }
    ChatMessage.Role role =
        message.role() == Message.Role.USER ? ChatMessage.Role.USER : ChatMessage.Role.ASSISTANT;
    return ChatMessage.of(
        role, prefix + labels.addLabel(message, text.toString()), sentAttachments);
  }
}
