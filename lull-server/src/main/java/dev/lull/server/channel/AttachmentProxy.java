package dev.lull.server.channel;

import dev.lull.connectors.channel.AttachmentSource;
import dev.lull.internal.util.Exceptions;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.ResponseWriter;

/** Downloads attachments on behalf of callers, who must not receive the service's token. */
final class AttachmentProxy {
  /** Telegram's download limit for bots. */
  static final int MAX_BYTES = 20 << 20;

  private AttachmentProxy() {}

  static void sendAttachment(
      ResponseWriter responder, AttachmentSource source, String reference, String mimeType) {
    responder.runWithPermit(
        responder.getLimits().getDownloads(),
        () -> source.download(reference, MAX_BYTES).exceptionally(AttachmentProxy::throwBadGateway),
        bytes -> responder.send(createFileResponse(bytes, mimeType)));
  }

  private static byte[] throwBadGateway(Throwable failure) {
    String cause = Exceptions.unwrapCause(failure).getMessage();
    throw new HttpProblemException(502, "attachment download failed: " + cause);
  }

  /**
   * The content and its type are untrusted, so a browser must not run it in the console's origin.
   */
  private static ApiResponse createFileResponse(byte[] bytes, String mimeType) {
    boolean isWellFormed = mimeType.matches("[\\w.+-]+/[ -~]+");
    return ApiResponse.of(200, isWellFormed ? mimeType : "application/octet-stream", bytes)
        .setHeader("Content-Disposition", "attachment")
        .setHeader("Content-Security-Policy", "sandbox")
        .setHeader("X-Content-Type-Options", "nosniff")
        .setHeader("Cache-Control", "no-store");
  }
}
