package dev.lull.connectors.channel;

import com.google.auto.value.AutoValue;
import java.util.List;

/** A parsed webhook request: the updates to store, and the response body to send afterwards. */
@AutoValue
public abstract class Inbound {
  Inbound() {}

  /** Returns a result with {@code updates}, which may be empty, and an empty response body. */
  public static Inbound of(List<Update> updates) {
    return new AutoValue_Inbound(List.copyOf(updates), "");
  }

  /** Returns the result of a URL verification request, whose response body is {@code challenge}. */
  public static Inbound handshake(String challenge) {
    return new AutoValue_Inbound(List.of(), challenge);
  }

  /** Returns the updates to pass to {@link Inbox#store} before responding. */
  public abstract List<Update> updates();

  /** Returns the body of the 200 response. */
  public abstract String answer();
}
