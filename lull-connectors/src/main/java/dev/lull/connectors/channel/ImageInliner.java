package dev.lull.connectors.channel;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lull.Attachment;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Embeds a channel's images in one prompt as {@code data:} URLs, because a provider cannot download
 * them. An omitted image is still named in the prompt.
 */
final class ImageInliner {
  /** The size of a full Telegram album. */
  static final int MAX_IMAGES = 10;

  /** Below 5 MB in base64, which is the lowest per-image limit of any provider. */
  static final int MAX_IMAGE_BYTES = 3_750_000;

  /** Below 20 MB in base64, which is the lowest request size limit of any provider. */
  static final int MAX_TOTAL_BYTES = 14_000_000;

  static final String OMITTED_IMAGE_NOTE =
      "\n[An image that came with this message cannot be shown.]";

  private static final int DOWNLOAD_TIMEOUT_SECONDS = 10;
  private static final Logger LOG = LoggerFactory.getLogger(ImageInliner.class);

  private final AttachmentSource source;

  ImageInliner(AttachmentSource source) {
    this.source = source;
  }

  /** Never fails, because a download error must not count as a model failure. */
  CompletionStage<ModelRequest> inlineImages(ModelRequest request) {
    Map<Attachment, CompletableFuture<byte[]>> downloads = new LinkedHashMap<>();
    for (Attachment image : listNewestImages(request.messages())) {
      downloads.computeIfAbsent(image, absent -> downloadImage(image, request));
    }
    return CompletableFuture.allOf(downloads.values().toArray(CompletableFuture[]::new))
        .thenApplyAsync(done -> replaceImages(request, encodeImages(downloads)));
  }

  /** Returns the images, newest first. Only unanswered messages have attachments. */
  private List<Attachment> listNewestImages(List<ChatMessage> messages) {
    List<Attachment> images = new ArrayList<>();
    for (ChatMessage message : messages) {
      message.attachments().stream().filter(this::isImage).forEach(image -> images.add(0, image));
    }
    return images.subList(0, Math.min(MAX_IMAGES, images.size()));
  }

  private boolean isImage(Attachment attachment) {
    return attachment.type().equals("image") && source.parseReference(attachment.url()).isPresent();
  }

  /** Returns the content, or an empty array if the download fails. */
  private CompletableFuture<byte[]> downloadImage(Attachment image, ModelRequest request) {
    return source
        .download(source.parseReference(image.url()).orElseThrow(), MAX_IMAGE_BYTES)
        .orTimeout(DOWNLOAD_TIMEOUT_SECONDS, SECONDS)
        .exceptionally(
            failure -> {
              Throwable cause = Exceptions.unwrapCause(failure);
              LOG.warn(
                  "Bot {} omitted an image from a prompt in conversation {}: {}",
                  request.bot(),
                  request.conversation(),
                  cause.toString());
              return new byte[0];
            });
  }

  private static Map<Attachment, Attachment> encodeImages(
      Map<Attachment, CompletableFuture<byte[]>> downloads) {
    Map<Attachment, Attachment> encoded = new HashMap<>();
    int remainingBytes = MAX_TOTAL_BYTES;
    for (Map.Entry<Attachment, CompletableFuture<byte[]>> download : downloads.entrySet()) {
      Attachment image = download.getKey();
      byte[] bytes = download.getValue().join();
      Optional<String> mimeType = ImageFormat.detectMimeType(bytes);
      if (mimeType.isPresent() && bytes.length <= remainingBytes) {
        remainingBytes -= bytes.length;
        String url =
            "data:" + mimeType.get() + ";base64," + Base64.getEncoder().encodeToString(bytes);
        encoded.put(image, Attachment.of(image.type(), mimeType.get(), url, image.name()));
      }
    }
    return encoded;
  }

  private ModelRequest replaceImages(ModelRequest request, Map<Attachment, Attachment> encoded) {
    List<ChatMessage> messages = new ArrayList<>();
    for (ChatMessage message : request.messages()) {
      List<Attachment> attachments = new ArrayList<>();
      String note = "";
      for (Attachment attachment : message.attachments()) {
        if (encoded.containsKey(attachment) || !isImage(attachment)) {
          attachments.add(encoded.getOrDefault(attachment, attachment));
        } else {
          note = OMITTED_IMAGE_NOTE;
        }
      }
      messages.add(
          message.attachments().isEmpty()
              ? message
              : ChatMessage.of(message.role(), message.content() + note, attachments));
    }
    return request.toBuilder().messages(messages).build();
  }
}
