package dev.lull.server.console;

import dev.lull.connectors.internal.http.Hmac;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.TokenRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Creates and verifies session cookie values: an expiry time and a random login id, signed with the
 * token's secret. Every node with that token can verify one, and changing the secret invalidates
 * it.
 */
final class SessionCookies {
  static final Duration LIFETIME = Duration.ofHours(12);

  private static final Pattern SESSION_PATTERN =
      Pattern.compile("(\\d{1,18})\\.([0-9a-f]{32})\\.[0-9a-f]{64}");

  private final TokenRegistry tokens;
  private final Clock clock;

  SessionCookies(TokenRegistry tokens, Clock clock) {
    this.tokens = tokens;
    this.clock = clock;
  }

  String createSession(ApiToken token) {
    String loginId = UUID.randomUUID().toString().replace("-", "");
    return signSession(token, clock.instant().plus(LIFETIME).getEpochSecond(), loginId);
  }

  /**
   * The login id of a session that {@link #createSession} returned or {@link #findToken} accepted.
   */
  static String getLoginId(String session) {
    return session.substring(session.indexOf('.') + 1, session.lastIndexOf('.'));
  }

  /** Returns the token that signed {@code session}, or empty if it is invalid or has expired. */
  Optional<ApiToken> findToken(String session) {
    Matcher matcher = SESSION_PATTERN.matcher(session);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    long expiryEpochSecond = Long.parseLong(matcher.group(1));
    if (expiryEpochSecond <= clock.instant().getEpochSecond()) {
      return Optional.empty();
    }
    return tokens.getAll().stream()
        .filter(
            token ->
                Hmac.constantTimeEquals(
                    signSession(token, expiryEpochSecond, matcher.group(2)), session))
        .findAny();
  }

  private static String signSession(ApiToken token, long expiryEpochSecond, String loginId) {
    return expiryEpochSecond
        + "."
        + loginId
        + "."
        + token.signMessage("console session " + loginId + " until " + expiryEpochSecond);
  }
}
