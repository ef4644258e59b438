package dev.lull.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.LullException;
import java.util.List;
import java.util.Optional;

/** The tokens that a server accepts. */
public final class TokenRegistry {
  private final List<ApiToken> tokens;

  private TokenRegistry(List<ApiToken> tokens) {
    this.tokens = tokens;
  }

  /**
   * Creates a registry. An empty registry rejects every secret.
   *
   * @throws LullException if two tokens have the same secret, which makes the role ambiguous
   */
  public static TokenRegistry of(List<ApiToken> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      ApiToken token = tokens.get(i);
      for (ApiToken earlier : tokens.subList(0, i)) {
        if (token.hasSameSecret(earlier)) {
          throw LullException.invalid(
              "tokens " + earlier.getName() + " and " + token.getName() + " have the same secret");
        }
      }
    }
    return new TokenRegistry(List.copyOf(tokens));
  }

  public List<ApiToken> getAll() {
    return tokens;
  }

  /** Finds the token with {@code secret}. Compares every token, to prevent timing attacks. */
  public Optional<ApiToken> findBySecret(String secret) {
    byte[] candidate = secret.getBytes(UTF_8);
    ApiToken match = null;
    for (ApiToken token : tokens) {
      if (token.hasSecret(candidate)) {
        match = token;
      }
    }
    return Optional.ofNullable(match);
  }
}
