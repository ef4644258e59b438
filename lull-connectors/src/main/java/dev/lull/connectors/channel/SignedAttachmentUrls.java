package dev.lull.connectors.channel;

import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.connectors.internal.http.Hmac;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.ModelRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Signed URLs with which an {@code http} bot downloads an attachment from any node for one hour.
 */
public final class SignedAttachmentUrls {
  /** The query parameter that holds the service's reference to the file. */
  public static final String FILE_PARAMETER = "file";

  /** The query parameter that holds the file's media type. */
  public static final String MIME_PARAMETER = "mime";

  static final Duration TIME_TO_LIVE = Duration.ofHours(1);

  private final String path;
  private final AttachmentSource source;

  SignedAttachmentUrls(String bot, AttachmentSource source) {
    this.path = "/channels/" + HttpUrl.encodeComponent(bot) + "/files";
    this.source = source;
  }

  /** Returns {@code request} with a signed URL for each attachment of its unanswered messages. */
  ModelRequest addSignedUrls(ModelRequest request, String publicUrl, Instant now) {
    List<Message> messages = new ArrayList<>();
    for (Message message : request.unanswered()) {
      List<Attachment> attachments = new ArrayList<>(message.attachments());
      attachments.replaceAll(attachment -> withSignedUrl(attachment, publicUrl, now));
      messages.add(message.withAttachments(attachments));
    }
    return request.toBuilder().unanswered(messages).build();
  }

  /** Returns {@code attachment} with a signed URL, or unchanged if another service hosts it. */
  Attachment withSignedUrl(Attachment attachment, String publicUrl, Instant now) {
    String reference = source.parseReference(attachment.url()).orElse(null);
    if (reference == null) {
      return attachment;
    }
    String mimeType = Objects.requireNonNullElse(attachment.mime(), "application/octet-stream");
    String target =
        buildTarget(reference, mimeType, Long.toString(now.plus(TIME_TO_LIVE).getEpochSecond()));
    String url = publicUrl.replaceFirst("/+$", "") + target + "&signature=" + signTarget(target);
    return Attachment.of(attachment.type(), attachment.mime(), url, attachment.name());
  }

  /** Returns whether {@code request} has a valid signature that has not expired at {@code now}. */
  public boolean isValid(Callback request, Instant now) {
    String expires = request.query("expires");
    String target =
        buildTarget(request.query(FILE_PARAMETER), request.query(MIME_PARAMETER), expires);
    return Hmac.constantTimeEquals(signTarget(target), request.query("signature"))
        && Long.parseLong(expires) >= now.getEpochSecond();
  }

  private String buildTarget(String reference, String mimeType, String expires) {
    return String.format(
        "%s?%s=%s&%s=%s&expires=%s",
        path,
        FILE_PARAMETER,
        HttpUrl.encodeComponent(reference),
        MIME_PARAMETER,
        HttpUrl.encodeComponent(mimeType),
        expires);
  }

  private String signTarget(String target) {
    return source.getUrlSigningKey().signToHex(target, new byte[0]);
  }
}
