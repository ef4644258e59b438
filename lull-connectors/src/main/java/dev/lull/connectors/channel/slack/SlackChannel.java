package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.channel.Callback;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.Inbound;
import dev.lull.connectors.channel.Indicator;
import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.connectors.internal.http.Hmac;
import dev.lull.connectors.internal.markdown.MarkerSyntax;
import dev.lull.connectors.internal.markdown.ReplySplitter;
import dev.lull.connectors.webhook.SlackWebhookSender;
import dev.lull.spi.Outgoing;
import dev.lull.spi.Sender;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** A Slack app. A conversation's id is {@code channel}, or {@code channel:ts} in a thread. */
public final class SlackChannel extends Channel {
  /** The default base URL of the Web API. */
  public static final String URL = "https://slack.com/api";

  static final String SERVICE = "slack";

  private final SlackClient client;
  private final ReplyFormat format;
  private final SlackEventParser eventParser;
  private final Hmac signingKey;

  /**
   * Creates a channel that renders Markdown.
   *
   * @param url the API's base URL, normally {@link #URL}
   * @param token the bot token
   * @param secret the app's signing secret
   * @param threads whether a top-level message in a channel is answered in a thread
   * @throws dev.lull.LullException if an argument is invalid
   */
  public SlackChannel(
      HttpTransport transport,
      String url,
      String token,
      String secret,
      Groups groups,
      boolean threads) {
    this(transport, url, token, secret, groups, threads, ReplyFormat.MARKDOWN);
  }

  /** Creates a channel whose replies have the given {@code format}. */
  public SlackChannel(
      HttpTransport transport,
      String url,
      String token,
      String secret,
      Groups groups,
      boolean threads,
      ReplyFormat format) {
    super(SERVICE, SlackWebhookSender.MESSAGE_CHARS, token);
    this.format = format;
    this.client = new SlackClient(transport, url, token);
    this.eventParser = new SlackEventParser(groups, threads);
    this.signingKey = new Hmac(ChatServiceClient.requireSecret("secret", secret));
  }

  @Override
  public boolean isAuthentic(Callback callback) {
    String timestamp = callback.header("X-Slack-Request-Timestamp");
    String expected = "v0=" + signingKey.signToHex("v0:" + timestamp + ":", callback.body());
    return callback.isRecent(timestamp)
        && Hmac.constantTimeEquals(expected, callback.header("X-Slack-Signature"));
  }

  @Override
  public CompletionStage<Inbound> read(Callback callback) {
    JsonNode envelope = callback.json();
    return completedFuture(
        readText(envelope, "type").equals("url_verification")
            ? Inbound.handshake(readText(envelope, "challenge"))
            : Inbound.of(eventParser.parseEvent(envelope)));
  }

  @Override
  protected CompletionStage<?> send(String conversation, Outgoing part) {
    CompositeConversationId id = CompositeConversationId.parseId(conversation);
    ObjectNode message =
        Json.object()
            .put("channel", id.getParentId())
            .put("text", renderPart(part.text()))
            .put("mrkdwn", format == ReplyFormat.MARKDOWN)
            .put("unfurl_links", false)
            .put("unfurl_media", false);
    String threadTs = SlackThreads.getReplyThread(part.reply());
    if (threadTs != null) {
      message.put("thread_ts", threadTs);
    }
    ObjectNode metadata = message.putObject("metadata").put("event_type", "lull_reply");
    metadata.putObject("event_payload").put(CorrelationIds.FIELD, CorrelationIds.formatId(part));
    return client.postMessage(message, part);
  }

  @Override
  protected Optional<Sender.DeliveryVerifier> finder() {
    return Optional.of(new SlackDeliveryVerifier(client));
  }

  @Override
  protected List<String> splitReply(String text, int maxChars, ObjectNode channelState) {
    return ReplySplitter.splitReply(text, format, maxChars, part -> renderPart(part).length());
  }

  private String renderPart(String part) {
    return format == ReplyFormat.MARKDOWN
        ? MarkerSyntax.renderMarkdown(part, SlackWebhookSender::escapeText)
        : SlackWebhookSender.escapeText(part);
  }

  @Override
  protected CompletionStage<byte[]> download(String reference, int maxBytes) {
    return client.downloadFile(reference, maxBytes);
  }

  @Override
  protected Indicator indicator() {
    return Indicator.switched(Duration.ofSeconds(90), this::setTyping);
  }

  /** Slack displays an app's status only in a thread. */
  private CompletionStage<?> setTyping(String conversation, boolean isTyping) {
    CompositeConversationId id = CompositeConversationId.parseId(conversation);
    if (id.getChildId() == null) {
      return completedFuture(null);
    }
    ObjectNode status =
        Json.object()
            .put("channel_id", id.getParentId())
            .put("thread_ts", id.getChildId())
            .put("status", isTyping ? "is typing..." : "");
    return client.callWriteMethod("assistant.threads.setStatus", status);
  }
}
