package dev.lull.server.http.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.util.JsonCodec;
import io.vertx.core.buffer.Buffer;
import javax.annotation.Nullable;

/**
 * Encodes one answer in the format of one OpenAI API: as a JSON body, or as server-sent events. A
 * stream is any number of {@link #encodeFragment}s, and then {@link #encodeEnd} or {@link
 * #encodeError}. Not thread-safe.
 */
abstract class AnswerEncoder {
  static final String STREAM_CONTENT_TYPE = "text/event-stream; charset=utf-8";

  final AnswerHeader header;
  private final StringBuilder sentText = new StringBuilder();
  private Buffer events = Buffer.buffer();

  AnswerEncoder(AnswerHeader header) {
    this.header = header;
  }

  /** Returns the body of a response that is not streamed. */
  abstract ObjectNode buildBody(RunAnswer answer);

  /** Returns the events for the next part of the text, after any that start the stream. */
  final Buffer encodeFragment(String fragment) {
    writeFragment(fragment);
    sentText.append(fragment);
    return takeEvents();
  }

  /** Returns the events for what the fragments lack of {@code answer}, which may be all of it. */
  final Buffer encodeEnd(RunAnswer answer) {
    String text = answer.getText();
    writeEnd(
        answer,
        text != null && text.startsWith(getSentText()) ? text.substring(sentText.length()) : null);
    return takeEvents();
  }

  /** Returns the event for a failure that occurs after the response's status was sent. */
  final Buffer encodeError(OpenAiError error) {
    writeError(error.toJson());
    return takeEvents();
  }

  abstract void writeFragment(String fragment);

  /** {@code remainingText} is null if the answer has no text that continues the fragments. */
  abstract void writeEnd(RunAnswer answer, @Nullable String remainingText);

  /**
   * The SDKs throw only for an event whose data has an {@code error} field, as {@code body} does.
   */
  abstract void writeError(ObjectNode body);

  /** Returns the concatenated fragments. */
  final String getSentText() {
    return sentText.toString();
  }

  final void writeEvent(@Nullable String name, String data) {
    if (name != null) {
      events.appendString("event: " + name + "\n");
    }
    events.appendString("data: " + data + "\n\n");
  }

  final void writeEvent(@Nullable String name, ObjectNode data) {
    writeEvent(name, new String(JsonCodec.toBytes(data), UTF_8));
  }

  private Buffer takeEvents() {
    Buffer taken = events;
    events = Buffer.buffer();
    return taken;
  }
}
