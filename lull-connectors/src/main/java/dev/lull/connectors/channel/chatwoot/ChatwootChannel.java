package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static java.util.concurrent.CompletableFuture.completedFuture;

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
import dev.lull.connectors.internal.http.Hmac;
import dev.lull.connectors.internal.markdown.ReplySplitter;
import dev.lull.spi.Outgoing;
import dev.lull.spi.Sender;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** A Chatwoot agent bot. A conversation's id is {@code account:conversation}. */
public final class ChatwootChannel extends Channel {
  static final String SERVICE = "chatwoot";

  /** The upper bound. {@link InboxType} has the limit of each inbox. */
  static final int MAX_MESSAGE_CHARS = 4096;

  private final ChatwootClient client;
  private final ReplyFormat format;
  private final ChatwootHandoffSender handoffSender;
  private final ChatwootEventParser eventParser;
  private final String secret;

  /**
   * Creates a channel that renders Markdown.
   *
   * @param url the base URL of the Chatwoot installation
   * @param token the agent bot's access token
   * @param secret the secret of the agent bot's webhook
   * @throws dev.lull.LullException if an argument is invalid
   */
  public ChatwootChannel(HttpTransport transport, String url, String token, String secret) {
    this(transport, url, token, secret, ReplyFormat.MARKDOWN);
  }

  /** Creates a channel whose replies have the given {@code format}. */
  public ChatwootChannel(
      HttpTransport transport, String url, String token, String secret, ReplyFormat format) {
    super(SERVICE, MAX_MESSAGE_CHARS, token);
    this.format = format;
    this.client = new ChatwootClient(transport, url, token);
    this.handoffSender = new ChatwootHandoffSender(client);
    this.eventParser =
        new ChatwootEventParser(new ChatwootStatusSynchronizer(client, handoffSender));
    this.secret = ChatServiceClient.requireSecret("secret", secret);
  }

  /** Older versions do not sign webhooks, so their webhook URL contains the secret. */
  @Override
  public boolean isAuthentic(Callback callback) {
    String timestamp = callback.header("X-Chatwoot-Timestamp");
    String expected = "sha256=" + new Hmac(secret).signToHex(timestamp + ".", callback.body());
    return (callback.isRecent(timestamp)
            && Hmac.constantTimeEquals(expected, callback.header("X-Chatwoot-Signature")))
        || Hmac.constantTimeEquals(secret, callback.query("secret"));
  }

  @Override
  public CompletionStage<Inbound> read(Callback callback) {
    return completedFuture(createInbound(eventParser.parseEvent(callback.json())));
  }

  /** Chatwoot does not redeliver a request after a 503. */
  @Override
  public int retryStatus() {
    return 500;
  }

  @Override
  protected CompletionStage<?> send(String conversation, Outgoing part) {
    ObjectNode message =
        Json.object()
            .put("content", ChatwootMarkup.renderContent(part.text(), format))
            .put("message_type", "outgoing")
            .put("private", false);
    message
        .putObject("content_attributes")
        .put(CorrelationIds.FIELD, CorrelationIds.formatId(part));
    return client.sendAction(conversation, "/messages", message, part);
  }

  @Override
  protected Optional<Sender.DeliveryVerifier> finder() {
    return Optional.of(
        part ->
            getConversation(part.reply().bot(), part.reply().conversation())
                .thenCompose(
                    conversation ->
                        ChatwootDeliveryVerifier.isDelivered(client, conversation, part)));
  }

  @Override
  protected Optional<Sender> handoff() {
    return Optional.of(
        event ->
            getConversation(readText(event.data(), "bot"), readText(event.data(), "conversation"))
                .thenCompose(conversation -> handoffSender.handlePausedEvent(conversation, event)));
  }

  @Override
  protected List<String> splitReply(String text, int maxChars, ObjectNode channelState) {
    InboxType inbox = InboxType.readType(channelState);
    return ReplySplitter.splitReply(
        text,
        format,
        Math.min(maxChars, inbox.getMaxSize()),
        part -> inbox.measureSize(ChatwootMarkup.renderContent(part, format)));
  }

  @Override
  protected CompletionStage<byte[]> download(String reference, int maxBytes) {
    return client.downloadFile(reference, maxBytes);
  }

  @Override
  protected Indicator indicator() {
    return Indicator.switched(Duration.ofSeconds(20), this::setTyping);
  }

  private CompletionStage<?> setTyping(String conversation, boolean isTyping) {
    ObjectNode body = Json.object().put("typing_status", isTyping ? "on" : "off");
    return client.executeAction(conversation, "/toggle_typing_status", body);
  }
}
