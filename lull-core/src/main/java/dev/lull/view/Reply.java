package dev.lull.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.List;

/** A bot's or staff reply to the user. */
@AutoValue
public abstract class Reply {
  /** The {@link #source()} of a staff reply. */
  public static final String STAFF = "staff";

  /** The {@link #source()} of a message that the application sent without a handoff. */
  public static final String APPLICATION = "application";

  Reply() {}

  /** Creates a reply with these properties. */
  public static Reply of(
      String id, String bot, String conversation, String text, List<String> covers, String source) {
    return new AutoValue_Reply(id, bot, conversation, text, List.copyOf(covers), source);
  }

  /**
   * Parses a reply's JSON form, such as a webhook's {@code data}.
   *
   * @throws IllegalArgumentException if a field is missing
   */
  public static Reply from(JsonNode json) {
    List<String> covers = new ArrayList<>();
    json.required("covers").forEach(id -> covers.add(id.asText()));
    return of(
        json.required("id").asText(),
        json.required("bot").asText(),
        json.required("conversation").asText(),
        json.required("text").asText(),
        covers,
        json.required("source").asText());
  }

  /** Returns the reply id. A resend has the same id, so use it to deduplicate. */
  public abstract String id();

  /** Returns the bot name. */
  public abstract String bot();

  /** Returns the conversation id. */
  public abstract String conversation();

  /** Returns the complete text, even if it is sent in parts. */
  public abstract String text();

  /** Returns the ids of the messages that this reply answers. No other reply covers them. */
  public abstract List<String> covers();

  /** Returns the model name, {@code fallback}, {@code staff} or {@code application}. */
  public abstract String source();
}
