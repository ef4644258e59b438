package dev.lull.connectors.channel.telegram;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Attachment;
import dev.lull.Conversation;
import dev.lull.connectors.internal.channel.ChannelStates;
import dev.lull.internal.util.JsonCodec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * Tracks which albums in a group address the bot. Each item is a separate message, and only one has
 * the caption: the first for photos, the last for documents. The state is shared by all nodes.
 */
final class TelegramAlbums {
  /** Telegram redelivers an update for 24 hours. */
  private static final Duration TIME_TO_LIVE = Duration.ofDays(1);

  private static final int MAX_ALBUMS = 10;
  private static final String ADDRESSED_BY = "addressed_by";
  private static final String EARLIER_FILES = "earlier_files";

  private TelegramAlbums() {}

  /**
   * Records an album item. Until an item addresses the bot, only file references are kept.
   *
   * @return the earlier files to attach to the item, or empty if the item must not be stored
   */
  static CompletionStage<Optional<List<Attachment>>> recordItem(
      Conversation conversation, JsonNode item, boolean addressesBot) {
    String albumId = readText(item, "media_group_id");
    String messageId = readText(item, "message_id");
    Optional<JsonNode> file = TelegramContent.findAttachment(item).map(JsonCodec::toTree);
    return conversation
        .channelState()
        .update(
            TIME_TO_LIVE,
            albums -> {
              ObjectNode album = albums.with(albumId);
              if (!album.has(ADDRESSED_BY) && addressesBot) {
                album.put(ADDRESSED_BY, messageId);
              } else if (!album.has(ADDRESSED_BY)) {
                file.ifPresent(json -> album.with(EARLIER_FILES).set(messageId, json));
              }
              ChannelStates.evictOldest(albums, MAX_ALBUMS);
              return albums;
            })
        .thenApply(albums -> getFilesToAttach(albums.path(albumId), messageId, addressesBot));
  }

  private static Optional<List<Attachment>> getFilesToAttach(
      JsonNode album, String messageId, boolean addressesBot) {
    JsonNode earlierFiles = album.path(EARLIER_FILES);
    if (readText(album, ADDRESSED_BY).equals(messageId)) {
      return Optional.of(streamItems(earlierFiles).map(TelegramAlbums::readFile).collect(toList()));
    }
    boolean followsCaption = album.has(ADDRESSED_BY) && !earlierFiles.has(messageId);
    return addressesBot || followsCaption ? Optional.of(List.of()) : Optional.empty();
  }

  private static Attachment readFile(JsonNode file) {
    return Attachment.of(
        readText(file, "type"),
        readTextOrNull(file, "mime"),
        readText(file, "url"),
        readTextOrNull(file, "name"));
  }
}
