package dev.lull.server.http.openai;

import dev.lull.DraftSubscription;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.DraftEvent;
import dev.lull.view.Run;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.time.Instant;
import javax.annotation.Nullable;

/**
 * Streams the first draft of a run. The client cannot retract text, so the stream ends with an
 * error unless that attempt is the answer. Confined to the request's event loop.
 */
final class LiveAnswerStream {
  private final ChatRequest chat;
  private final ResponseWriter responseWriter;
  private final HttpServerResponse response;
  private @Nullable AnswerEncoder encoder;
  private int attemptNumber;

  LiveAnswerStream(ChatRequest chat, ResponseWriter responseWriter) {
    this.chat = chat;
    this.responseWriter = responseWriter;
    this.response = responseWriter.getContext().response();
  }

  /** Writes nothing before the first delta, so an earlier failure keeps its HTTP status. */
  void start(DraftSubscription drafts) {
    responseWriter.relayDrafts(drafts, this::writeDraft);
  }

  private Future<Void> writeDraft(DraftEvent event) {
    if (response.ended()) {
      return Future.succeededFuture();
    }
    AnswerEncoder started = encoder == null ? startEncoder(event) : encoder;
    return event.type() == DraftEvent.Type.DRAFT_DELTA && event.attempt() == attemptNumber
        ? responseWriter.writeEvents(started.encodeFragment(event.text()))
        : response.end(encodeInterruption(started));
  }

  private AnswerEncoder startEncoder(DraftEvent first) {
    AnswerEncoder created =
        chat.createEncoder(new AnswerHeader(first.id(), Instant.now(), first.model()));
    encoder = created;
    attemptNumber = first.attempt();
    response.putHeader("x-request-id", first.id());
    responseWriter.setStreamErrorFormat(
        problem -> created.encodeError(OpenAiError.fromProblem(problem)));
    return created;
  }

  /** Ends the stream with the result of {@code run}. Returns false if the stream has not begun. */
  boolean tryFinish(Run run) {
    if (encoder != null && !response.ended()) {
      response.end(encodeResult(encoder, run));
    }
    return encoder != null;
  }

  private Buffer encodeResult(AnswerEncoder started, Run run) {
    if (run.status() != Run.Status.SUCCEEDED) {
      return started.encodeError(OpenAiError.fromRun(run));
    }
    RunAnswer answer = new RunAnswer(run, chat.expectsJson());
    String text = answer.getText();
    return answer.isFromAttempt(attemptNumber)
            && text != null
            && text.startsWith(started.getSentText())
        ? started.encodeEnd(answer)
        : encodeInterruption(started);
  }

  private Buffer encodeInterruption(AnswerEncoder started) {
    return started.encodeError(OpenAiError.ofDiscardedDraft(started.header.runId, attemptNumber));
  }
}
