package dev.lull.connectors.channel;

import dev.lull.Attachment;
import dev.lull.connectors.internal.http.TransportException;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Outcome;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Embeds a channel's audio file in a transcription request as a {@code data:} URL, because the
 * download needs the channel's credentials. It downloads no other URL.
 */
final class AudioInliner {
  /** WhatsApp's limit, and about an hour of a voice note. OpenAI accepts 25 MB. */
  static final int MAX_AUDIO_BYTES = 16 << 20;

  private final AttachmentSource source;

  AudioInliner(AttachmentSource source) {
    this.source = source;
  }

  /** Fails with a {@link ModelException} if the download fails. */
  CompletionStage<ModelRequest> inlineAudio(ModelRequest request, Attachment audio) {
    String reference = source.parseReference(audio.url()).orElse(null);
    if (reference == null) {
      return CompletableFuture.completedFuture(request);
    }
    return source
        .download(reference, MAX_AUDIO_BYTES)
        .exceptionally(
            failure -> {
              throw classifyFailure(Exceptions.unwrapCause(failure));
            })
        .thenApplyAsync(
            bytes -> request.toBuilder().audio(encodeAudio(audio, reference, bytes)).build());
  }

  /** The end of a reference may be the only sign of the format, as in Chatwoot's paths. */
  private static Attachment encodeAudio(Attachment audio, String reference, byte[] bytes) {
    String url =
        "data:application/octet-stream;base64," + Base64.getEncoder().encodeToString(bytes);
    String name =
        audio.name() == null ? reference.substring(reference.lastIndexOf('/') + 1) : audio.name();
    return Attachment.of(audio.type(), audio.mime(), url, name);
  }

  /** Even a 404 is transient, because Chatwoot can announce a file before it has stored it. */
  private static ModelException classifyFailure(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause instanceof TransportException
        && ((TransportException) cause).getCode() == TransportException.Code.RESPONSE_TOO_LARGE) {
      return new ModelException(
              Outcome.PERMANENT, "the audio exceeds the limit of " + MAX_AUDIO_BYTES + " bytes")
          .code("audio_too_large");
    }
    return new ModelException(
            Outcome.TRANSIENT, "the download of the audio failed: " + failure.getMessage())
        .code("download_failed");
  }
}
