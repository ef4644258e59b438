package dev.lull.server.channel;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.connectors.channel.Callback;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.ChannelBinding;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.Inbound;
import dev.lull.connectors.channel.Inbox;
import dev.lull.connectors.channel.SignedAttachmentUrls;
import dev.lull.internal.util.Exceptions;
import dev.lull.server.auth.Role;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.ResponseWriter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The endpoints for chat services' signed webhooks, and for downloading attachments. */
public final class ChannelRoutes {
  private static final Logger LOG = LoggerFactory.getLogger(ChannelRoutes.class);

  private final Lull lull;
  private final Channels channels;

  public ChannelRoutes(Lull lull, Channels channels) {
    this.lull = lull;
    this.channels = channels;
  }

  /** Returns the endpoints. Only WhatsApp uses GET, for URL verification. */
  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.unauthenticated(POST, "/channels/{bot}", this::handleWebhook),
        Endpoint.unauthenticated(GET, "/channels/{bot}", this::handleWebhook),
        Endpoint.unauthenticated(GET, "/channels/{bot}/files", this::downloadSignedAttachment),
        Endpoint.of(GET, "/channels/{bot}/attachment", Role.REVIEWER, this::downloadAttachment)
            .withQueryParameters("url"));
  }

  private void handleWebhook(ApiRequest request, ResponseWriter responder) {
    Channel channel = getBinding(request).getChannel();
    Callback callback = createCallback(request, responder);
    if (!channel.isAuthentic(callback)) {
      throw new HttpProblemException(
          401, "the " + channel.service() + " signature is missing, invalid or expired");
    }
    String bot = request.getPathVariable("bot");
    CompletableFuture<Inbound> stored =
        parseCallback(channel, callback)
            .thenCompose(
                inbound -> new Inbox(lull, bot).store(inbound.updates()).thenApply(done -> inbound))
            .toCompletableFuture()
            .exceptionally(
                failure -> {
                  throw newRetryableError(bot, channel, Exceptions.unwrapCause(failure));
                });
    responder.send(stored, ChannelRoutes::createAcknowledgement);
  }

  private void downloadSignedAttachment(ApiRequest request, ResponseWriter responder) {
    ChannelBinding binding = getBinding(request);
    Callback callback = createCallback(request, responder);
    if (!binding.getSignedUrls().isValid(callback, Instant.now())) {
      throw new HttpProblemException(401, "the URL's signature is invalid or has expired");
    }
    AttachmentProxy.sendAttachment(
        responder,
        binding.getChannel().files(),
        callback.query(SignedAttachmentUrls.FILE_PARAMETER),
        callback.query(SignedAttachmentUrls.MIME_PARAMETER));
  }

  /** Downloads by stored URI, for reviewers. The URI can name any file that the bot can read. */
  private void downloadAttachment(ApiRequest request, ResponseWriter responder) {
    Channel channel = getBinding(request).getChannel();
    String reference =
        request
            .getQuery()
            .getString("url")
            .flatMap(channel.files()::parseReference)
            .orElseThrow(
                () -> LullException.invalid("url must begin with " + channel.service() + ":"));
    AttachmentProxy.sendAttachment(responder, channel.files(), reference, "");
  }

  private ChannelBinding getBinding(ApiRequest request) {
    String bot = request.getPathVariable("bot");
    return channels
        .findBinding(bot)
        .orElseThrow(() -> LullException.notFound("bot \"" + bot + "\" with a chat service"));
  }

  private static Callback createCallback(ApiRequest request, ResponseWriter responder) {
    return new Callback(
        responder.getContext().request().method().name(),
        request::getHeader,
        request.getQuery()::getString,
        request.getBody());
  }

  private static CompletionStage<Inbound> parseCallback(Channel channel, Callback callback) {
    try {
      return channel.read(callback);
    } catch (LullException notJson) {
      throw new HttpProblemException(400, "the body is " + notJson.getMessage());
    }
  }

  private static HttpProblemException newRetryableError(
      String bot, Channel channel, Throwable cause) {
    LOG.warn(
        "Bot {} could not store an update, and {} must redeliver it: {}",
        bot,
        channel.service(),
        cause.toString());
    return new HttpProblemException(
        channel.retryStatus(), "the update was not stored; retry the request");
  }

  private static ApiResponse createAcknowledgement(Inbound inbound) {
    return ApiResponse.of(200, "text/plain; charset=utf-8", inbound.answer().getBytes(UTF_8))
        .setHeader("X-Content-Type-Options", "nosniff");
  }
}
