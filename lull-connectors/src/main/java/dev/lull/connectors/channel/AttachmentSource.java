package dev.lull.connectors.channel;

import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.Hmac;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;

/** Downloads one service's attachments, which are stored as {@code service:reference} URIs. */
public final class AttachmentSource {
  private final String scheme;
  private final Hmac urlSigningKey;
  private final BiFunction<String, Integer, CompletionStage<byte[]>> downloader;

  AttachmentSource(
      String service,
      String token,
      BiFunction<String, Integer, CompletionStage<byte[]>> downloader) {
    this.scheme = toUri(service, "");
    this.urlSigningKey = new Hmac(token);
    this.downloader = downloader;
  }

  /** Returns the URI that Lull stores for the file {@code reference} of {@code service}. */
  public static String toUri(String service, String reference) {
    return service + ":" + reference;
  }

  /** Returns the file reference in {@code uri}, or empty if the URI has another scheme. */
  public Optional<String> parseReference(String uri) {
    return uri.startsWith(scheme) ? Optional.of(uri.substring(scheme.length())) : Optional.empty();
  }

  /** Downloads the file {@code reference}, or fails if it exceeds {@code maxBytes}. */
  public CompletableFuture<byte[]> download(String reference, int maxBytes) {
    return Futures.callSafely(() -> downloader.apply(reference, maxBytes));
  }

  Hmac getUrlSigningKey() {
    return urlSigningKey;
  }
}
