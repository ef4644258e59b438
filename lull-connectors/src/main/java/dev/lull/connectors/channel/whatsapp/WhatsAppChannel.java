package dev.lull.connectors.channel.whatsapp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.channel.Callback;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Inbound;
import dev.lull.connectors.channel.Indicator;
import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.connectors.internal.channel.DeliveryReceipts;
import dev.lull.connectors.internal.http.Hmac;
import dev.lull.connectors.internal.markdown.MarkerSyntax;
import dev.lull.connectors.internal.markdown.ReplySplitter;
import dev.lull.spi.Outgoing;
import dev.lull.spi.Sender;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;

/** One WhatsApp business number. A conversation's id is the user's phone number or user id. */
public final class WhatsAppChannel extends Channel {
  /** The default base URL of the Graph API. Meta retires each version after about two years. */
  public static final String URL = "https://graph.facebook.com/v23.0";

  static final String SERVICE = "whatsapp";

  private static final int MAX_MESSAGE_CHARS = 4096;

  private final WhatsAppClient client;
  private final ReplyFormat format;
  private final Hmac signingKey;
  private final String verifyToken;
  private final WhatsAppEventParser eventParser;

  /**
   * Creates a channel that renders Markdown.
   *
   * @param url the API's base URL, normally {@link #URL}
   * @param token the access token
   * @param secret the app secret, which signs webhooks
   * @param verifyToken the verify token in the webhook's configuration
   * @throws dev.lull.LullException if an argument is invalid
   */
  public WhatsAppChannel(
      HttpTransport transport,
      String url,
      String token,
      String secret,
      String verifyToken,
      String phoneNumberId) {
    this(transport, url, token, secret, verifyToken, phoneNumberId, ReplyFormat.MARKDOWN);
  }

  /** Creates a channel whose replies have the given {@code format}. */
  public WhatsAppChannel(
      HttpTransport transport,
      String url,
      String token,
      String secret,
      String verifyToken,
      String phoneNumberId,
      ReplyFormat format) {
    super(SERVICE, MAX_MESSAGE_CHARS, token);
    this.format = format;
    this.client = new WhatsAppClient(transport, url, token, phoneNumberId);
    this.signingKey = new Hmac(ChatServiceClient.requireSecret("secret", secret));
    this.verifyToken = ChatServiceClient.requireSecret("verify_token", verifyToken);
    this.eventParser = new WhatsAppEventParser(phoneNumberId);
  }

  @Override
  public boolean isAuthentic(Callback callback) {
    if (callback.isGet()) {
      return callback.query("hub.mode").equals("subscribe")
          && Hmac.constantTimeEquals(verifyToken, callback.query("hub.verify_token"));
    }
    String expected = "sha256=" + signingKey.signToHex("", callback.body());
    return Hmac.constantTimeEquals(expected, callback.header("X-Hub-Signature-256"));
  }

  @Override
  public CompletionStage<Inbound> read(Callback callback) {
    return completedFuture(
        callback.isGet()
            ? Inbound.handshake(callback.query("hub.challenge"))
            : createInbound(eventParser.parseBatch(callback.json())));
  }

  @Override
  protected CompletionStage<?> send(String conversation, Outgoing part) {
    ObjectNode message =
        Json.object()
            .put(conversation.matches("\\+?[0-9]+") ? "to" : "recipient", conversation)
            .put("type", "text")
            .put(WhatsAppEventParser.CORRELATION_ID_FIELD, CorrelationIds.formatId(part));
    message.putObject("text").put("body", renderPart(part.text()));
    return client.sendMessage(message, part);
  }

  /** WhatsApp has no query for a sent message, so only a stored status can confirm it. */
  @Override
  protected Optional<Sender.DeliveryVerifier> finder() {
    return Optional.of(
        part ->
            getConversation(part.reply().bot(), part.reply().conversation())
                .thenCompose(conversation -> new DeliveryReceipts(conversation).isAccepted(part))
                .thenCompose(
                    isAccepted ->
                        isAccepted
                            ? completedFuture(true)
                            : failedFuture(CorrelationIds.createUnverifiedError("WhatsApp"))));
  }

  @Override
  protected List<String> splitReply(String text, int maxChars, ObjectNode channelState) {
    return ReplySplitter.splitReply(text, format, maxChars, part -> renderPart(part).length());
  }

  private String renderPart(String part) {
    return format == ReplyFormat.MARKDOWN
        ? MarkerSyntax.renderMarkdown(part, UnaryOperator.identity())
        : part;
  }

  @Override
  protected CompletionStage<byte[]> download(String reference, int maxBytes) {
    return client.downloadFile(reference, maxBytes);
  }

  @Override
  protected Indicator indicator() {
    return Indicator.fading(
        Duration.ofSeconds(20), (conversation, messageId) -> showTyping(messageId));
  }

  /** WhatsApp shows typing only as part of marking a message read. */
  private CompletionStage<?> showTyping(String messageId) {
    ObjectNode status = Json.object().put("status", "read").put("message_id", messageId);
    status.putObject("typing_indicator").put("type", "text");
    return client.postStatus(status);
  }
}
