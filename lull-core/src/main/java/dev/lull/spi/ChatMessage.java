package dev.lull.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.Attachment;
import java.util.List;
import javax.annotation.Nullable;

/** One message of a prompt. Consecutive messages may have the same role. Immutable. */
@AutoValue
public abstract class ChatMessage {

  /** The author's role in the prompt. */
  public enum Role {
    /** Instructions to the model. */
    SYSTEM,
    /** Input for the model. */
    USER,
    /** An earlier reply, or a request for tools. */
    ASSISTANT,
    /** The result of a tool call. */
    TOOL
  }

  ChatMessage() {}

  /** Creates a message without attachments. */
  public static ChatMessage of(Role role, String content) {
    return of(role, content, List.of());
  }

  /** Creates a message with attachments. */
  public static ChatMessage of(Role role, String content, List<Attachment> attachments) {
    return new AutoValue_ChatMessage(
        role, content, List.copyOf(attachments), List.of(), null, null, false);
  }

  /**
   * Creates an {@code ASSISTANT} message that requests tools. In a prompt, one {@code TOOL} message
   * for each request follows it directly, in order.
   */
  public static ChatMessage ofToolUses(
      String content, List<ToolUse> uses, @Nullable JsonNode providerState) {
    return new AutoValue_ChatMessage(
        Role.ASSISTANT, content, List.of(), List.copyOf(uses), providerState, null, false);
  }

  /** Creates the {@code TOOL} message that answers {@code use}. */
  public static ChatMessage ofToolResult(ToolUse use, String content, boolean isError) {
    return new AutoValue_ChatMessage(Role.TOOL, content, List.of(), List.of(), null, use, isError);
  }

  /** Returns the author's role. */
  public abstract Role role();

  /** Returns the text. In a conversation it names each attachment, so none is silently dropped. */
  public abstract String content();

  /** Returns the attachments that a provider may send with the text, possibly none. */
  public abstract List<Attachment> attachments();

  /** Returns the tools that an {@code ASSISTANT} message requests, possibly none. */
  public abstract List<ToolUse> toolUses();

  /**
   * Returns the {@link Answer#providerState()} of this message. Null unless the model that is being
   * called wrote it, and the prompt before it is unchanged.
   */
  public abstract @Nullable JsonNode providerState();

  /** Returns the request that a {@code TOOL} message answers, or null for other roles. */
  public abstract @Nullable ToolUse answeredUse();

  /** Returns whether a {@code TOOL} message reports a call that did not succeed. */
  public abstract boolean isError();
}
