package dev.lull.connectors.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Attachment;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;

class SignedAttachmentUrlsTest {
  private static final Instant NOW = Instant.parse("2022-07-01T10:00:00Z");

  @Property(tries = 200, seed = "1")
  void acceptsUrlOnAnyNodeUntilExpiry(@ForAll @CharRange(from = ' ', to = 'ÿ') String file) {
    Attachment voice = Attachment.of("audio", "audio/ogg; codecs=opus", "x:" + file, null);
    URI url = URI.create(createSignedUrls("key").withSignedUrl(voice, "http://lull/", NOW).url());
    Callback request =
        new Callback(
            "GET", name -> Optional.empty(), name -> findParameter(url, name), new byte[0]);

    assertThat(url.getPath()).isEqualTo("/channels/support/files");
    assertThat(request.query(SignedAttachmentUrls.FILE_PARAMETER)).isEqualTo(file);
    assertThat(
            createSignedUrls("key").isValid(request, NOW.plus(SignedAttachmentUrls.TIME_TO_LIVE)))
        .isTrue();
    assertThat(
            createSignedUrls("key")
                .isValid(request, NOW.plus(SignedAttachmentUrls.TIME_TO_LIVE).plusSeconds(1)))
        .isFalse();
    assertThat(createSignedUrls("another key").isValid(request, NOW)).isFalse();
  }

  private static SignedAttachmentUrls createSignedUrls(String key) {
    return new SignedAttachmentUrls(
        "support", new AttachmentSource("x", key, (file, maxBytes) -> new CompletableFuture<>()));
  }

  private static Optional<String> findParameter(URI url, String name) {
    return Stream.of(url.getRawQuery().split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }
}
