package dev.lull.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.Attachment;
import dev.lull.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/**
 * The request of one model call, for a bot's turn or a step's run. Immutable, but its JSON trees
 * are not copied.
 */
@AutoValue
public abstract class ModelRequest {
  ModelRequest() {}

  /** Returns a builder for attempt 1, for testing or wrapping a provider. Set its messages. */
  public static Builder builder(String id) {
    return new AutoValue_ModelRequest.Builder()
        .id(id)
        .attempt(1)
        .idempotencyKey(id)
        .repair(List.of())
        .tools(List.of())
        .toolMessages(List.of())
        .mayCallTools(true)
        .unanswered(List.of())
        .chat(false)
        .cancelled(new CompletableFuture<>());
  }

  /** Returns the turn id or run id. */
  public abstract String id();

  /** Returns the attempt number, from 1, as {@link dev.lull.Lull#pin} requires it. */
  public abstract int attempt();

  /** Returns a key that is the same for retries, and differs for repairs and redrives. */
  public abstract String idempotencyKey();

  /** Returns the bot name, or null for a run. */
  public abstract @Nullable String bot();

  /** Returns the conversation id, or null for a run. */
  public abstract @Nullable String conversation();

  /**
   * Returns the entire prompt: {@link #system()}, the history, the unanswered messages or rendered
   * input, {@link #toolMessages()} and {@link #repair()}. A conversation's history also contains
   * its earlier writes.
   */
  public abstract List<ChatMessage> messages();

  /** Returns the system prompt with which {@link #messages()} begins, or null if there is none. */
  public abstract @Nullable String system();

  /**
   * Returns the invalid answer and its validation errors with which {@link #messages()} ends. Empty
   * unless this is a repair call.
   */
  public abstract List<ChatMessage> repair();

  /** Returns the tools of the bot or step that the model is offered, possibly none. */
  public abstract List<ToolDefinition> tools();

  /** Returns false after the last tool round, when the model must answer without a tool call. */
  public abstract boolean mayCallTools();

  /** Returns the tool requests and results that follow the input in {@link #messages()}. */
  public abstract List<ChatMessage> toolMessages();

  /** Returns the messages that the turn covers. Empty for a run. */
  public abstract List<Message> unanswered();

  /** Returns the run's input, or null for a turn. */
  public abstract @Nullable JsonNode input();

  /** Returns whether {@link #input()} is an OpenAI chat request, whose fields may be forwarded. */
  public abstract boolean chat();

  /**
   * Returns the JSON Schema to request, or null if there is none. Lull validates against all of it,
   * even if the provider supports only a subset.
   */
  public abstract @Nullable JsonNode schema();

  /**
   * Returns the listener for the output as it is generated, or null if Lull needs only the answer.
   * The call completes with the whole answer in both cases, so a provider may ignore the listener.
   */
  public abstract @Nullable StreamListener streamListener();

  /**
   * Returns the audio to transcribe, or null if this is not a transcription. The answer is the
   * audio's text, which is empty if nothing was said. {@link #messages()} is then ignored.
   */
  public abstract @Nullable Attachment audio();

  /** Completes when Lull no longer needs the answer. The provider should then abort the call. */
  public abstract CompletionStage<Void> cancelled();

  /** Returns a builder that is initialized from this request. */
  public abstract Builder toBuilder();

  /** Builds a {@link ModelRequest}. Not thread-safe. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder id(String id);

    /** Sets {@link ModelRequest#attempt()}. */
    public abstract Builder attempt(int number);

    /** Sets {@link ModelRequest#idempotencyKey()}. */
    public abstract Builder idempotencyKey(String key);

    /** Sets {@link ModelRequest#bot()}. */
    public abstract Builder bot(@Nullable String name);

    /** Sets {@link ModelRequest#conversation()}. */
    public abstract Builder conversation(@Nullable String id);

    /** Sets {@link ModelRequest#messages()}. */
    public abstract Builder messages(List<ChatMessage> messages);

    /** Sets {@link ModelRequest#system()}. */
    public abstract Builder system(@Nullable String prompt);

    /** Sets {@link ModelRequest#repair()}. */
    public abstract Builder repair(List<ChatMessage> messages);

    /** Sets {@link ModelRequest#tools()}. */
    public abstract Builder tools(List<ToolDefinition> tools);

    /** Sets {@link ModelRequest#mayCallTools()}. */
    public abstract Builder mayCallTools(boolean mayCallTools);

    /** Sets {@link ModelRequest#toolMessages()}. */
    public abstract Builder toolMessages(List<ChatMessage> toolMessages);

    /** Sets {@link ModelRequest#unanswered()}. */
    public abstract Builder unanswered(List<Message> messages);

    /** Sets {@link ModelRequest#input()}. */
    public abstract Builder input(@Nullable JsonNode input);

    /** Sets {@link ModelRequest#chat()}. */
    public abstract Builder chat(boolean chat);

    /** Sets {@link ModelRequest#schema()}. */
    public abstract Builder schema(@Nullable JsonNode schema);

    /** Sets {@link ModelRequest#streamListener()}. */
    public abstract Builder streamListener(@Nullable StreamListener listener);

    /** Sets {@link ModelRequest#audio()}. */
    public abstract Builder audio(@Nullable Attachment audio);

    /** Sets {@link ModelRequest#cancelled()}. */
    public abstract Builder cancelled(CompletionStage<Void> cancelled);

    /** Builds the value. Throws {@link IllegalStateException} if a required property is unset. */
    public abstract ModelRequest build();
  }
}
