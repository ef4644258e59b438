package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.CLIENT;
import static io.vertx.core.http.HttpMethod.POST;

import dev.lull.Durations;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Person;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.auth.ConversationToken;
import dev.lull.server.auth.ConversationTokenCodec;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.JsonFields;
import dev.lull.server.http.support.ResponseWriter;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Issues the tokens with which a browser talks to a bot. */
public final class ConversationTokenRoutes {
  private static final Duration DEFAULT_LIFETIME = Duration.ofHours(1);
  private static final Duration MAX_LIFETIME = Duration.ofDays(30);

  private final Lull lull;
  private final ConversationTokenCodec codec;

  public ConversationTokenRoutes(Lull lull, ConversationTokenCodec codec) {
    this.lull = lull;
    this.codec = codec;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(POST, ConversationRoutes.ITEM_PATH + "/tokens", CLIENT, this::issueToken));
  }

  private void issueToken(ApiRequest request, ResponseWriter responseWriter) {
    String bot = request.getPathVariable("bot");
    String conversation = request.getPathVariable("conversation");
    lull.conversation(bot, conversation); // Validates both.
    JsonFields body = request.parseFields("expires_in", "sender");
    Duration lifetime = body.getDuration("expires_in").orElse(DEFAULT_LIFETIME);
    Preconditions.checkArgument(
        !lifetime.isZero() && lifetime.compareTo(MAX_LIFETIME) <= 0,
        "expires_in must be above 0 and at most "
            + Durations.format(MAX_LIFETIME)
            + ", not "
            + Durations.format(lifetime));
    Instant expiresAt = Instant.now().plus(lifetime).truncatedTo(ChronoUnit.MILLIS);
    Person sender = body.getObject("sender").map(MessageParser::parseSender).orElse(null);
    responseWriter.send(
        codec.encode(
            ConversationToken.of(request.getToken(), bot, conversation, sender, expiresAt)),
        secret ->
            ApiResponse.ofJson(
                    201, Json.object().put("token", secret).putPOJO("expires_at", expiresAt))
                .setHeader(HttpHeaders.CACHE_CONTROL, "no-store"));
  }
}
