package dev.lull.spi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.auto.value.AutoValue;
import dev.lull.view.Usage;
import java.util.List;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A model's complete answer, before Lull validates it. Immutable, but its JSON trees are not
 * copied.
 */
@AutoValue
@CheckReturnValue
public abstract class Answer {
  Answer() {}

  /** Creates a text answer. If the step expects JSON, Lull extracts it from {@code text}. */
  public static Answer of(String text) {
    return json(TextNode.valueOf(requireNonNull(text, "text")));
  }

  /** Creates a JSON answer. A JSON string is treated as text. */
  public static Answer json(JsonNode output) {
    return silence().toBuilder().output(requireNonNull(output, "output")).build();
  }

  /** Creates a bot's answer that sends no reply but marks the messages as answered. */
  public static Answer silence() {
    return new AutoValue_Answer.Builder().pause(false).toolUses(List.of()).build();
  }

  /** Creates an answer that requests one of the {@link ModelRequest#tools()}. */
  public static Answer callTool(String name, JsonNode arguments) {
    return silence().withToolUses(List.of(ToolUse.of(name, arguments)));
  }

  /** Returns the output, or null for {@link #silence()}. */
  public abstract @Nullable JsonNode output();

  /** Returns whether the conversation is paused after this answer is sent. */
  public abstract boolean pause();

  /** Returns the token usage, or null if unknown. */
  public abstract @Nullable Usage usage();

  /** Returns the provider's name for the model that answered, or null if unknown. */
  public abstract @Nullable String upstreamModel();

  /** Returns OpenAI {@code tool_calls}, or null. They are used only for a chat request. */
  public abstract @Nullable JsonNode toolCalls();

  /** Returns a copy that pauses the conversation after it is sent, so that a person answers. */
  public Answer thenPause() {
    return toBuilder().pause(true).build();
  }

  /** Returns a copy with this {@link #usage()}. */
  public Answer withUsage(@Nullable Usage usage) {
    return toBuilder().usage(usage).build();
  }

  /** Returns a copy with this {@link #upstreamModel()}. */
  public Answer withUpstreamModel(@Nullable String name) {
    return toBuilder().upstreamModel(name).build();
  }

  /** Returns a copy with these {@link #toolCalls()}. */
  public Answer withToolCalls(@Nullable JsonNode calls) {
    return toBuilder().toolCalls(calls).build();
  }

  /** Returns the reasoning that the provider requires back with {@link #toolCalls()}, or null. */
  public abstract @Nullable String reasoning();

  /** Returns a copy with this {@link #reasoning()}. Lull stores it only with tool calls. */
  public Answer withReasoning(@Nullable String reasoning) {
    return toBuilder().reasoning(reasoning).build();
  }

  /**
   * Returns the requests for {@link ModelRequest#tools()}. If there are any, Lull calls the tools
   * and then the model again, and shows {@link #output()} only to the model.
   */
  public abstract List<ToolUse> toolUses();

  /** Returns a copy with these {@link #toolUses()}. */
  public Answer withToolUses(List<ToolUse> uses) {
    return toBuilder().toolUses(List.copyOf(uses)).build();
  }

  /**
   * Returns what the provider needs back with {@link #toolUses()}, such as signed thinking blocks,
   * or null. Lull does not read it.
   */
  public abstract @Nullable JsonNode providerState();

  /** Returns a copy with this {@link #providerState()}. */
  public Answer withProviderState(@Nullable JsonNode state) {
    return toBuilder().providerState(state).build();
  }

  abstract Builder toBuilder();

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder output(@Nullable JsonNode output);

    abstract Builder pause(boolean pause);

    abstract Builder usage(@Nullable Usage usage);

    abstract Builder upstreamModel(@Nullable String name);

    abstract Builder toolCalls(@Nullable JsonNode calls);

    abstract Builder reasoning(@Nullable String reasoning);

    abstract Builder toolUses(List<ToolUse> uses);

    abstract Builder providerState(@Nullable JsonNode state);

    abstract Answer build();
  }
}
