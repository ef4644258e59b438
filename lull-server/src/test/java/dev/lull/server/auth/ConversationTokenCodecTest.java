package dev.lull.server.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.FlowScope;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Person;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConversationTokenCodecTest {
  private static final ApiToken ISSUER = ApiToken.of("web", "secret", Role.CLIENT);
  private static final Instant EXPIRY = Instant.parse("2022-07-01T10:00:00Z");
  private static final Instant BEFORE_EXPIRY = EXPIRY.minusMillis(1);
  private static final ConversationToken TOKEN =
      ConversationToken.of(
          ISSUER,
          "support",
          "a/ü",
          Person.of("7", "Ada", Json.object().put("tier", "gold")),
          EXPIRY);

  private static Lull lull;
  private static String secret;

  @BeforeAll
  static void issueTokenAndRestart(@TempDir Path directory) {
    try (Lull first = startNode(directory)) {
      secret = createCodec(first, BEFORE_EXPIRY, ISSUER).encode(TOKEN).join();
    }
    lull = startNode(directory);
  }

  @AfterAll
  static void stopNode() {
    lull.close();
  }

  @Test
  void decodesTokenAfterRestartUntilExpiry() {
    ApiToken other = ApiToken.of("other", "other", Role.OPERATOR);

    assertThat(createCodec(lull, BEFORE_EXPIRY, other, ISSUER).decode(secret).join())
        .contains(TOKEN);
    assertThat(createCodec(lull, EXPIRY, ISSUER).decode(secret).join()).isEmpty();
  }

  @Test
  void rejectsTokenIfIssuerWasRemovedOrChanged() {
    assertThat(createCodec(lull, BEFORE_EXPIRY).decode(secret).join()).isEmpty();
    for (ApiToken changed :
        List.of(
            ApiToken.of("renamed", "secret", Role.CLIENT),
            ApiToken.of("web", "rotated", Role.CLIENT),
            ApiToken.of("web", "secret", Role.METRICS),
            ISSUER.withScope(FlowScope.of(List.of(), List.of(), List.of())))) {
      assertThat(createCodec(lull, BEFORE_EXPIRY, changed).decode(secret).join()).isEmpty();
    }
  }

  @Test
  void rejectsTokenOfAnotherDatabase(@TempDir Path directory) {
    try (Lull other = startNode(directory)) {
      assertThat(createCodec(other, BEFORE_EXPIRY, ISSUER).decode(secret).join()).isEmpty();
    }
  }

  @Test
  void rejectsModifiedOrTruncatedToken() {
    ConversationTokenCodec codec = createCodec(lull, BEFORE_EXPIRY, ISSUER);
    // The last Base64 character has unused bits.
    for (int index = "lull_conversation_".length(); index < secret.length() - 1; index++) {
      String start = secret.substring(0, index);
      String end = secret.substring(index + 1);
      String replacement = secret.charAt(index) == 'A' ? "B" : "A";
      for (String invalid : List.of(start, start + replacement + end, start + "!" + end)) {
        assertThat(codec.decode(invalid).join()).as(invalid).isEmpty();
      }
    }
  }

  private static Lull startNode(Path directory) {
    return Lull.builder().database(directory.resolve("lull.db")).start();
  }

  private static ConversationTokenCodec createCodec(Lull node, Instant now, ApiToken... issuers) {
    return new ConversationTokenCodec(
        node, TokenRegistry.of(List.of(issuers)), Clock.fixed(now, ZoneOffset.UTC));
  }
}
