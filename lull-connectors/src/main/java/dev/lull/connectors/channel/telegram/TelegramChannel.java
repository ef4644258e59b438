package dev.lull.connectors.channel.telegram;

import static dev.lull.internal.util.Preconditions.checkSetting;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.connectors.channel.Callback;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.DraftDisplay;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.Inbound;
import dev.lull.connectors.channel.Inbox;
import dev.lull.connectors.channel.Indicator;
import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.http.Hmac;
import dev.lull.connectors.internal.markdown.ReplySplitter;
import dev.lull.connectors.internal.markdown.StyledText;
import dev.lull.spi.Outgoing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/** A Telegram bot. A conversation's id is {@code chat}, or {@code chat:topic} in a forum. */
public final class TelegramChannel extends Channel {
  /** The default base URL of the Bot API. */
  public static final String URL = "https://api.telegram.org";

  static final String SERVICE = "telegram";

  private static final int MAX_MESSAGE_CHARS = 4096;

  private final TelegramClient client;
  private final ReplyFormat format;
  private final TelegramEventParser eventParser;
  private final @Nullable String secret;

  /**
   * Creates a channel that renders Markdown.
   *
   * @param url the API's base URL, normally {@link #URL}
   * @param token the bot's token
   * @param secret the webhook's secret token, or null to poll and to reject every webhook
   * @throws LullException if an argument is invalid
   */
  public TelegramChannel(
      HttpTransport transport, String url, String token, @Nullable String secret, Groups groups) {
    this(transport, url, token, secret, groups, ReplyFormat.MARKDOWN);
  }

  /** Creates a channel whose replies have the given {@code format}. */
  public TelegramChannel(
      HttpTransport transport,
      String url,
      String token,
      @Nullable String secret,
      Groups groups,
      ReplyFormat format) {
    super(SERVICE, MAX_MESSAGE_CHARS, token);
    this.format = format;
    checkSetting(
        secret == null || secret.matches("[A-Za-z0-9_-]{1,256}"),
        "secret",
        "secret must be 1 to 256 characters from A-Z, a-z, 0-9, '_' and '-'");
    this.client = new TelegramClient(transport, url, token);
    this.eventParser = new TelegramEventParser(client.getBotId(), groups, client::fetchUsername);
    this.secret = secret;
  }

  @Override
  public boolean isAuthentic(Callback callback) {
    return secret != null
        && Hmac.constantTimeEquals(secret, callback.header("X-Telegram-Bot-Api-Secret-Token"));
  }

  @Override
  public CompletionStage<Inbound> read(Callback callback) {
    return completedFuture(Inbound.of(eventParser.parseUpdate(callback.json())));
  }

  @Override
  protected Optional<Polling> poll(Lull lull, Inbox inbox) {
    return secret == null
        ? Optional.of(new TelegramPoller(client, eventParser, lull, inbox).start())
        : Optional.empty();
  }

  /** Without a {@code parse_mode}, Telegram treats every character as literal text. */
  @Override
  protected CompletionStage<?> send(String conversation, Outgoing part) {
    return client.sendMessage(
        TelegramEntities.putText(createTarget(conversation), renderPart(part.text())), part);
  }

  @Override
  protected List<String> splitReply(String text, int maxChars, ObjectNode channelState) {
    return ReplySplitter.splitReply(
        text, format, maxChars, part -> renderPart(part).getText().length());
  }

  private StyledText renderPart(String part) {
    return format == ReplyFormat.MARKDOWN
        ? StyledText.parseMarkdown(part)
        : StyledText.ofLiteral(part);
  }

  @Override
  protected CompletionStage<byte[]> download(String reference, int maxBytes) {
    return client.downloadFile(reference, maxBytes);
  }

  @Override
  protected Indicator indicator() {
    return Indicator.fading(
        Duration.ofSeconds(4),
        (conversation, messageId) ->
            client.callMethod(
                "sendChatAction", createTarget(conversation).put("action", "typing")));
  }

  @Override
  protected Optional<DraftDisplay> getDraftDisplay() {
    return Optional.of(
        new DraftDisplay() {
          /** Only a private chat has a positive id. */
          @Override
          public boolean isSupportedIn(String conversation) {
            return createTarget(conversation).path("chat_id").asLong() > 0;
          }

          @Override
          public CompletionStage<?> showDraft(String conversation, String turnId, String text) {
            return sendDraft(conversation, turnId, text);
          }
        });
  }

  /** Shows the first part of {@code text}. Telegram shows a placeholder for empty text. */
  private CompletionStage<?> sendDraft(String conversation, String turnId, String text) {
    int positiveDraftId = (turnId.hashCode() >>> 1) | 1;
    ObjectNode draft = createTarget(conversation).put("draft_id", positiveDraftId).put("text", "");
    if (!text.isEmpty()) {
      splitReply(text, MAX_MESSAGE_CHARS, Json.object()).stream()
          .findFirst()
          .ifPresent(part -> TelegramEntities.putText(draft, renderPart(part)));
    }
    return client.callMethod("sendMessageDraft", draft);
  }

  private static ObjectNode createTarget(String conversation) {
    CompositeConversationId compositeId = CompositeConversationId.parseId(conversation);
    ObjectNode target = putId(Json.object(), "chat_id", compositeId.getParentId());
    String topicId = compositeId.getChildId();
    return topicId == null ? target : putId(target, "message_thread_id", topicId);
  }

  /**
   * A conversation that was created through Lull's API may identify a chat by {@code @username}.
   */
  private static ObjectNode putId(ObjectNode target, String field, String id) {
    return id.matches("-?[0-9]{1,18}")
        ? target.put(field, Long.parseLong(id))
        : target.put(field, id);
  }
}
