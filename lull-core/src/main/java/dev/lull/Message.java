package dev.lull;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.auto.value.AutoValue;
import dev.lull.internal.util.Preconditions;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/** A message in a conversation. Immutable. */
@AutoValue
@CheckReturnValue
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class Message {
  private static final Instant MAX_SENT_AT = Instant.parse("9999-12-31T00:00:00Z");

  /** The author's role. */
  public enum Role {
    /** The end user. */
    @JsonProperty("user")
    USER,
    /** The bot. */
    @JsonProperty("assistant")
    ASSISTANT,
    /** A person who answers in place of the bot. */
    @JsonProperty("staff")
    STAFF
  }

  Message() {}

  /** Skips the limit checks, which a stored message has already passed. */
  @JsonCreator
  static Message fromJson(
      @JsonProperty("id") String id,
      @JsonProperty("role") Role role,
      @JsonProperty("text") String text,
      @JsonProperty("sender") @Nullable Person sender,
      @JsonProperty("sent_at") @Nullable Instant sentAt,
      @JsonProperty("attachments") List<Attachment> attachments) {
    return new AutoValue_Message.Builder()
        .id(id)
        .role(role)
        .text(text)
        .sender(sender)
        .sentAt(sentAt)
        .attachments(attachments)
        .build();
  }

  /**
   * Creates a user's message. Use the chat service's own {@code id}, so that a redelivery is
   * deduplicated.
   *
   * @throws LullException if {@code id} is not a {@link Limits#ID_CHARS valid id}, or {@code text}
   *     exceeds {@link Limits#MESSAGE_CHARS}
   */
  public static Message of(String id, String text) {
    Builder defaults =
        new AutoValue_Message.Builder().role(Role.USER).text("").attachments(List.of());
    return defaults.id(Preconditions.checkId("message id", id)).build().withText(text);
  }

  /** Creates a user's message with a random id, so equal texts are not deduplicated. */
  public static Message of(String text) {
    return of("msg_" + UUID.randomUUID(), text);
  }

  /** Returns the id, which is unique within the conversation. */
  public abstract String id();

  /** Returns the author's role, which Lull sets when it stores the message. */
  public abstract Role role();

  /** Returns the text, which may be empty if there is an attachment. */
  public abstract String text();

  /** Returns the author, or null if unknown. */
  public abstract @Nullable Person sender();

  /**
   * Returns the time of sending, or null if unknown. A turn orders its messages by this time, then
   * by arrival.
   */
  public abstract @Nullable Instant sentAt();

  /** Returns the attachments, possibly none. */
  public abstract List<Attachment> attachments();

  /** Returns a copy whose author is {@code sender}. */
  public Message from(Person sender) {
    return toBuilder().sender(requireNonNull(sender, "sender")).build();
  }

  /**
   * Returns a copy with this time of sending.
   *
   * @throws LullException if {@code sentAt} is outside the years 1970 to 9999
   */
  public Message sentAt(Instant sentAt) {
    Preconditions.checkArgument(
        !sentAt.isBefore(Instant.EPOCH) && sentAt.isBefore(MAX_SENT_AT),
        "sent_at must be between the years 1970 and 9999, not " + sentAt);
    return toBuilder().sentAt(sentAt).build();
  }

  /** Returns a copy with {@code attachment} appended, within {@link Limits#ATTACHMENTS}. */
  public Message attach(Attachment attachment) {
    return withAttachments(CopyOnWriteOptions.append(attachments(), attachment));
  }

  /** Returns a copy with only these attachments, at most {@link Limits#ATTACHMENTS}. */
  public Message withAttachments(List<Attachment> attachments) {
    Preconditions.checkMaxSize(
        "the message", attachments.size(), Limits.ATTACHMENTS, "attachments");
    return toBuilder().attachments(List.copyOf(attachments)).build();
  }

  /** Returns a copy with this text, of at most {@link Limits#MESSAGE_CHARS}. */
  public Message withText(String text) {
    Preconditions.checkMaxSize("the message", text.length(), Limits.MESSAGE_CHARS, "characters");
    return toBuilder().text(text).build();
  }

  /** Returns a copy with this role. Posting a message overrides its role. */
  public Message withRole(Role role) {
    return toBuilder().role(role).build();
  }

  abstract Builder toBuilder();

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder id(String id);

    abstract Builder role(Role role);

    abstract Builder text(String text);

    abstract Builder sender(@Nullable Person sender);

    abstract Builder sentAt(@Nullable Instant sentAt);

    abstract Builder attachments(List<Attachment> attachments);

    abstract Message build();
  }
}
