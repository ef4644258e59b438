package dev.lull.server.console;

import dev.lull.LullException;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.TokenRegistry;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Single-use codes that sign a browser in as a token. They are kept in memory only. */
final class OneTimeLoginCodes {
  private final TokenRegistry tokens;
  private final Map<String, ApiToken> tokensByCode = new ConcurrentHashMap<>();

  OneTimeLoginCodes(TokenRegistry tokens) {
    this.tokens = tokens;
  }

  String issueCode(String secret) {
    String code = UUID.randomUUID().toString();
    tokensByCode.put(
        code,
        tokens
            .findBySecret(secret)
            .orElseThrow(() -> LullException.notFound("token with the given secret")));
    return code;
  }

  Optional<ApiToken> redeemCode(String code) {
    return Optional.ofNullable(tokensByCode.remove(code));
  }
}
