package dev.lull.connectors.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Attachment;
import dev.lull.connectors.channel.chatwoot.ChatwootChannel;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ImageInlinerTest {
  private static final StubHttpServer SERVER = new StubHttpServer();
  private static final byte[] PNG = "\u0089PNG".getBytes(ISO_8859_1);

  @AfterAll
  static void stopServer() {
    SERVER.close();
  }

  @Test
  void detectsMimeTypeFromContent() {
    assertThat(inlineImages(1, PNG).get(0).attachments().get(0).url())
        .startsWith("data:image/png;");
  }

  @Test
  void replacesUnsupportedImageWithNote() {
    ChatMessage message = inlineImages(1, "<svg/>".getBytes(ISO_8859_1)).get(0);

    assertThat(message.attachments()).isEmpty();
    assertThat(message.content()).isEqualTo("look" + ImageInliner.OMITTED_IMAGE_NOTE);
  }

  @Test
  void keepsNewestImagesWithinLimits() {
    assertThat(countInlinedImages(ImageInliner.MAX_IMAGES + 1, PNG.length))
        .startsWith(0, 1)
        .containsOnlyOnce(0);
    assertThat(countInlinedImages(4, ImageInliner.MAX_IMAGE_BYTES)).containsExactly(0, 1, 1, 1);
    assertThat(countInlinedImages(1, ImageInliner.MAX_IMAGE_BYTES + 1)).containsExactly(0);
  }

  private static List<Integer> countInlinedImages(int imageCount, int imageBytes) {
    return inlineImages(imageCount, Arrays.copyOf(PNG, imageBytes)).stream()
        .map(message -> message.attachments().size())
        .collect(toList());
  }

  private static List<ChatMessage> inlineImages(int imageCount, byte[] file) {
    SERVER.respondWith(StubResponse.ofBytes(200, "image/jpeg", file));
    List<ChatMessage> prompt =
        IntStream.range(0, imageCount)
            .mapToObj(
                index ->
                    Attachment.of(
                        "image", "image/jpeg", "chatwoot:/rails/active_storage/" + index, null))
            .map(image -> ChatMessage.of(ChatMessage.Role.USER, "look", List.of(image)))
            .collect(toList());
    Channel channel =
        new ChatwootChannel(SERVER.getTransport(), SERVER.getUrl(), "token", "secret");
    ModelRequest request = ModelRequest.builder("t1").messages(prompt).build();
    return StubHttpServer.awaitResult(new ImageInliner(channel.files()).inlineImages(request))
        .messages();
  }
}
