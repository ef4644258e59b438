package dev.lull.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.value.AutoValue;
import dev.lull.Json;
import dev.lull.Person;
import dev.lull.Tool;
import dev.lull.internal.util.JsonCodec;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/** The request of a tool call. Every attempt has the same content. */
@AutoValue
public abstract class ToolRequest {
  /** The names that {@link #toEnvelope()} can contain. */
  public static final Set<String> ENVELOPE_FIELDS =
      Set.of("id", "tool", "arguments", "bot", "conversation", "sender", "run", "subject");

  ToolRequest() {}

  /** Returns a builder for a {@code WRITE} without arguments, for testing a handler. */
  public static Builder builder(String id, String tool) {
    return new AutoValue_ToolRequest.Builder()
        .id(id)
        .tool(tool)
        .arguments(Json.object())
        .idempotencyKey(id)
        .effect(Tool.Effect.WRITE)
        .cancelled(new CompletableFuture<>());
  }

  /** Returns the id of the tool call, which is the same for every attempt. */
  public abstract String id();

  /** Returns the tool's name. */
  public abstract String tool();

  /** Returns the validated arguments, including those that the tool binds. */
  public abstract ObjectNode arguments();

  /**
   * Returns the key by which a receiver drops repeats. It has only ASCII letters, digits and '_'.
   */
  public abstract String idempotencyKey();

  /** Returns the tool's configured effect. */
  public abstract Tool.Effect effect();

  /** Returns the bot name, or null for a run. */
  public abstract @Nullable String bot();

  /** Returns the conversation id, or null for a run. */
  public abstract @Nullable String conversation();

  /**
   * Returns the author of the last user message, whom the model cannot choose. Null for a run, if
   * the author is unknown, or if the unanswered messages have several.
   */
  public abstract @Nullable Person sender();

  /** Returns the run id, or null for a bot. */
  public abstract @Nullable String run();

  /** Returns the run's subject, or null for a bot. */
  public abstract @Nullable String subject();

  /** Completes when Lull stops waiting for this attempt. The handler should then abort it. */
  public abstract CompletionStage<Void> cancelled();

  /**
   * Returns the request as JSON: the body of an HTTP tool, and the scope of a tool's expressions.
   */
  public ObjectNode toEnvelope() {
    ObjectNode envelope = Json.object().put("id", id()).put("tool", tool());
    envelope.set("arguments", arguments());
    if (bot() == null) {
      return envelope.put("run", run()).put("subject", subject());
    }
    Person sender = sender();
    envelope.put("bot", bot()).put("conversation", conversation());
    return envelope.set("sender", sender == null ? null : JsonCodec.toTree(sender));
  }

  /** Builds a {@link ToolRequest}. Not thread-safe. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder id(String id);

    abstract Builder tool(String name);

    /** Sets {@link ToolRequest#arguments()}. */
    public abstract Builder arguments(ObjectNode arguments);

    /** Sets {@link ToolRequest#idempotencyKey()}. */
    public abstract Builder idempotencyKey(String idempotencyKey);

    /** Sets {@link ToolRequest#effect()}. */
    public abstract Builder effect(Tool.Effect effect);

    /** Sets {@link ToolRequest#bot()}. */
    public abstract Builder bot(@Nullable String bot);

    /** Sets {@link ToolRequest#conversation()}. */
    public abstract Builder conversation(@Nullable String conversation);

    /** Sets {@link ToolRequest#sender()}. */
    public abstract Builder sender(@Nullable Person sender);

    /** Sets {@link ToolRequest#run()}. */
    public abstract Builder run(@Nullable String run);

    /** Sets {@link ToolRequest#subject()}. */
    public abstract Builder subject(@Nullable String subject);

    /** Sets {@link ToolRequest#cancelled()}. */
    public abstract Builder cancelled(CompletionStage<Void> cancelled);

    /** Builds the value. */
    public abstract ToolRequest build();
  }
}
