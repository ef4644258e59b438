package dev.lull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import javax.annotation.Nullable;

/**
 * The author of a message. If a conversation has several authors, the prompt labels each message
 * with its author. Immutable.
 */
@AutoValue
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class Person {
  Person() {}

  /** Creates a person with an id, a name or both, each of at most {@link Limits#ID_CHARS}. */
  public static Person of(@Nullable String id, @Nullable String name) {
    return of(id, name, null);
  }

  /** Creates a person with {@code metadata}, which Lull stores and forwards without reading it. */
  @JsonCreator
  public static Person of(
      @JsonProperty("id") @Nullable String id,
      @JsonProperty("name") @Nullable String name,
      @JsonProperty("metadata") @Nullable JsonNode metadata) {
    Preconditions.checkMaxSize(
        "sender.id", id == null ? 0 : id.length(), Limits.ID_CHARS, "characters");
    Preconditions.checkMaxSize(
        "sender.name", name == null ? 0 : name.length(), Limits.ID_CHARS, "characters");
    return new AutoValue_Person(id, name, JsonNodes.copyNullable(metadata));
  }

  /** Returns the id in the chat service, or null if unknown. */
  public abstract @Nullable String id();

  /** Returns the display name, or null if unknown. */
  public abstract @Nullable String name();

  /** Returns a copy of the application's metadata, or null if there is none. */
  public @Nullable JsonNode metadata() {
    return JsonNodes.copyNullable(internalMetadata());
  }

  @JsonProperty("metadata")
  abstract @Nullable JsonNode internalMetadata();
}
