package dev.lull.internal.conversation.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import dev.lull.Limits;
import dev.lull.Message;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeliveryState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** One stored event of a conversation. */
@StoredDocument
public final class EventRecord {
  /** The events of all conversations. An event with a message is named by the message's id. */
  public static final Table<EventRecord> TABLE =
      Table.ofDocuments(
          "lull_events",
          EventRecord.class,
          List.of(
              Column.ofText(
                  RowQuery.NAME_COLUMN,
                  record -> record.event.message == null ? null : record.event.message.getId())));

  /** The fields that the public API exposes. */
  public Details event;

  /**
   * Whether the message is left out of prompts: it was discarded, rejected, deleted or undelivered.
   */
  public boolean dropped;

  /**
   * The size of the message's {@link MessagePayload}, or 0 if the event holds the whole message.
   */
  public int payloadChars;

  /** The number in the id of a staff reply's delivery, or 0. */
  public long deliveryNumber;

  /** The number of the last dead letter of this reply's delivery, or 0. */
  public long deadLetterNumber;

  /** The message ids that a redriven reply covers. Its event has no turn to name them. */
  public List<String> covers = List.of();

  /** The source of a redriven reply, or of the application's message. */
  public String source = "";

  /** The digest of an edited message's original text, by which a redelivery is recognized. */
  private @Nullable String originalTextHash;

  /** The fields of {@link ConversationEvent}. */
  @StoredDocument
  public static final class Details {
    public long id;
    public ConversationEvent.Type type = ConversationEvent.Type.MESSAGE;
    public long at;
    public @Nullable TurnRecord turn;
    public @Nullable String ref;
    public @Nullable AttemptRecord attempt;
    public @Nullable Long editedAt;
    public @Nullable Long deletedAt;
    public @Nullable String pausedBy;
    private @Nullable MessageRecord message;
    private @Nullable DeliveryDetails delivery;
    private @Nullable List<TranscriptRecord> transcripts;
  }

  private static final class DeliveryDetails {
    private DeliveryState.Status status = DeliveryState.Status.PENDING;
    private @Nullable String error;
  }

  @AutoValue
  @JsonInclude(JsonInclude.Include.NON_NULL)
  abstract static class View implements ConversationEvent {}

  @SuppressWarnings("NullAway.Init") // Jackson sets the fields.
  private EventRecord() {}

  public EventRecord(long id, ConversationEvent.Type type, long now) {
    event = new Details();
    event.id = id;
    event.type = type;
    event.at = now;
  }

  public long getId() {
    return event.id;
  }

  /** The message of an event that has one. */
  public MessageRecord getMessage() {
    return requireNonNull(event.message);
  }

  /** Sets the message, and returns its payload if that must be stored separately. */
  public Optional<MessagePayload> setMessage(Message message) {
    int sizeChars = MessagePayload.getSizeChars(message);
    boolean isDetached = sizeChars > MessagePayload.MAX_INLINE_CHARS;
    event.message = MessageRecord.of(message, isDetached);
    payloadChars = isDetached ? sizeChars : 0;
    return isDetached
        ? Optional.of(MessageRecord.of(message, false).toPayload())
        : Optional.empty();
  }

  /** Stores the text of an audio attachment, or the error that prevented it. */
  public void addTranscript(
      int attachmentIndex,
      @Nullable String text,
      @Nullable String error,
      List<AttemptRecord> attempts) {
    TranscriptRecord transcript = new TranscriptRecord();
    transcript.attachment = attachmentIndex;
    transcript.text = text;
    transcript.error = error;
    transcript.attempts = attempts;
    List<TranscriptRecord> transcripts =
        new ArrayList<>(Objects.requireNonNullElse(event.transcripts, List.of()));
    transcripts.add(transcript);
    transcripts.sort(Comparator.comparingInt(stored -> stored.attachment));
    event.transcripts = transcripts;
  }

  /** The message as models and fallback rules read it: with its transcripts after its text. */
  public MessageRecord getMessageForPrompt() {
    if (event.transcripts == null) {
      return getMessage();
    }
    String text =
        Stream.concat(
                Stream.of(getMessage().getText()),
                event.transcripts.stream().map(TranscriptRecord::toPromptText))
            .collect(joining("\n"))
            .strip();
    return MessageRecord.of(
        getMessage().toMessage().withText(ErrorMessages.truncate(text, Limits.MESSAGE_CHARS)),
        false);
  }

  /** When the message was written, or else when it was stored. An event's id is a time. */
  public long getWrittenAt() {
    return Objects.requireNonNullElse(getMessage().getSentAt(), getId());
  }

  /** Whether {@code text} is what the message was first stored with. */
  public boolean matchesOriginalText(String text) {
    return originalTextHash == null
        ? getMessage().getText().equals(text)
        : originalTextHash.equals(EntityKey.computeDigest(text));
  }

  /** Replaces the message's text. */
  public void replaceText(String text) {
    replaceMessage(getMessage().toMessage().withText(text));
  }

  /** Removes the message's text and attachments. */
  public void markDeleted(long now) {
    replaceMessage(getMessage().toMessage().withText("").withAttachments(List.of()));
    event.deletedAt = now;
    event.transcripts = null;
    dropped = true;
  }

  private void replaceMessage(Message message) {
    if (originalTextHash == null) {
      originalTextHash = EntityKey.computeDigest(getMessage().getText());
    }
    event.message = MessageRecord.of(message, false);
  }

  public boolean isDeleted() {
    return event.deletedAt != null;
  }

  /** The state of the reply's delivery, or null if it is not tracked. */
  public @Nullable DeliveryState getDeliveryState() {
    return event.delivery == null
        ? null
        : DeliveryState.of(event.delivery.status, event.delivery.error);
  }

  public void setDeliveryState(DeliveryState state) {
    DeliveryDetails delivery = new DeliveryDetails();
    delivery.status = state.status();
    delivery.error = state.error();
    event.delivery = delivery;
  }

  /**
   * @param payload the message's separately stored payload, or null
   */
  public ConversationEvent toView(@Nullable MessagePayload payload) {
    MessageRecord message = event.message;
    return new AutoValue_EventRecord_View(
        event.id,
        event.type,
        Instant.ofEpochMilli(event.at),
        message == null ? null : message.toMessage(payload),
        event.turn == null ? null : event.turn.toView(),
        event.ref,
        event.attempt == null ? null : event.attempt.toView(),
        toInstant(event.editedAt),
        toInstant(event.deletedAt),
        getDeliveryState(),
        event.pausedBy,
        event.transcripts == null
            ? null
            : event.transcripts.stream()
                .map(TranscriptRecord::toView)
                .collect(Collectors.toUnmodifiableList()));
  }

  static @Nullable Instant toInstant(@Nullable Long time) {
    return time == null ? null : Instant.ofEpochMilli(time);
  }
}
