package dev.lull.server.http.support;

import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.ConversationToken;
import dev.lull.server.auth.ConversationTokenCodec;
import dev.lull.server.auth.Role;
import dev.lull.server.auth.TokenRegistry;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Authenticates a request and checks the role of its token. */
public final class Authenticator {
  private static final String BEARER_PREFIX = "Bearer ";
  private static final String TOKEN_CONTEXT_KEY = Authenticator.class.getName();

  private final TokenRegistry tokens;
  private final ConversationTokenCodec conversationTokens;

  public Authenticator(TokenRegistry tokens, ConversationTokenCodec conversationTokens) {
    this.tokens = tokens;
    this.conversationTokens = conversationTokens;
  }

  /**
   * Authenticates the request as {@code token} without an {@code Authorization} header. For an
   * earlier handler that verified other credentials, such as a session cookie and its CSRF check.
   */
  public static void setAuthenticatedToken(RoutingContext context, ApiToken token) {
    context.put(TOKEN_CONTEXT_KEY, token);
  }

  /**
   * Returns the request's token.
   *
   * @throws HttpProblemException 401 if the token is missing or unknown, 403 if it lacks {@code
   *     role}
   */
  public ApiToken requireRole(RoutingContext context, Role role) {
    ApiToken authenticated = context.get(TOKEN_CONTEXT_KEY);
    ApiToken token = authenticated == null ? authenticateBearer(context) : authenticated;
    if (!token.getRole().includes(role)) {
      throw new HttpProblemException(
          403, "this endpoint requires the role " + role + ", and the token is " + token);
    }
    return token;
  }

  /** Returns the bearer secret if it claims to be a conversation token, and is no API token's. */
  Optional<String> findConversationSecret(RoutingContext context) {
    return findBearerSecret(context)
        .filter(ConversationTokenCodec::hasPrefix)
        .filter(secret -> tokens.findBySecret(secret).isEmpty());
  }

  /** Completes with the conversation token, or fails with a 401 if it is invalid. */
  CompletableFuture<ConversationToken> verifyConversationToken(String secret) {
    return conversationTokens
        .decode(secret)
        .thenApply(
            token ->
                token.orElseThrow(
                    () ->
                        new HttpProblemException(
                            401, "the conversation token is invalid or has expired")));
  }

  private ApiToken authenticateBearer(RoutingContext context) {
    String secret =
        findBearerSecret(context)
            .orElseThrow(
                () ->
                    new HttpProblemException(
                        401, "send a token in the header \"Authorization: Bearer TOKEN\""));
    return tokens
        .findBySecret(secret)
        .orElseThrow(() -> new HttpProblemException(401, "the token is unknown to this server"));
  }

  private static Optional<String> findBearerSecret(RoutingContext context) {
    return Optional.ofNullable(context.request().getHeader(HttpHeaders.AUTHORIZATION))
        .filter(header -> header.regionMatches(true, 0, BEARER_PREFIX, 0, BEARER_PREFIX.length()))
        .map(header -> header.substring(BEARER_PREFIX.length()).strip());
  }
}
